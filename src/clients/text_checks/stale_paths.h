/* Paths in backticks and links that name what has been moved or deleted. */
#pragma once

#include "prose.h"

/* Reports those in `texts`, which is a list of Prose. It runs git only if a path is in doubt. */
void check_stale_paths(Checker *checker, const GPtrArray *texts);
