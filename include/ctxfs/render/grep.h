/* The matches of `grep`, for people and for scripts. */
#pragma once

#include "ctxfs/base/display.h"
#include "ctxfs/query/grep.h"

/* Appends a line for each. A terminal gets the part of the line around the match, wrapped. */
void grep_append_text(const Grep *grep, GString *out, Screen screen);

/* Appends an object for each. */
void grep_append_json(const Grep *grep, GString *out);
