/* Mentions that Gemini CLI turns into an error message, or fails to take for an import. */
#pragma once

#include "ctxfs/engine/checker.h"

/* Reports what is wrong with the mention that `import` is about. */
void gemini_check_mention(Checker *checker, const Decision *import);
