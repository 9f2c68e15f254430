/* Finds keys and tokens that were pasted into instructions. */
#pragma once

#include "ctxfs/engine/checker.h"

/* Reports the credentials in the document of `decision`, and quotes none. */
void check_credentials(Checker *checker, const Decision *decision);
