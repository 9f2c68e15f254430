/* Commands such as `npm run X` and `make X` whose script or target is not there. */
#pragma once

#include "prose.h"

/* Reports those in `texts`, which is a list of Prose. */
void check_commands(Checker *checker, const GPtrArray *texts);
