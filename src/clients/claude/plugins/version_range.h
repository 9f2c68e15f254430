/* Ranges of versions, as npm writes them. No library that ctxfs uses reads these. */
#pragma once

#include <stdbool.h>

/*
 * Whether `version`, such as "1.2.3", is in `range`, such as "^1.2 || >=3". False if either is not
 * valid. What follows a version's three numbers is ignored.
 */
bool version_is_in_range(const char *version, const char *range);
