/* The words in which diff, log and budget tell of a change. */
#pragma once

#include "ctxfs/base/display.h"

/* "+15,276", "-12" or "+0". */
Phrase change_difference(size_t before, size_t after);

/* Appends "852 → 1,204 tokens (+352)". */
void change_append_costs(GString *out, size_t before, size_t after);

/* If only `shown` of `all` things were listed, appends a line that counts the others by `noun`. */
void change_append_rest(GString *out, const char *indent, guint shown, guint all, const char *noun);
