/* The verdict of `why`, for people and for scripts. */
#pragma once

#include "ctxfs/base/display.h"
#include "ctxfs/query/why.h"

/* Appends yes or no, and then a line for the reason, the place and the fix. */
void verdict_append_text(const Verdict *verdict, GString *out, Screen screen);

/* Appends one object. */
void verdict_append_json(const Verdict *verdict, GString *out);
