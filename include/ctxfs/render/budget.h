/* A budget, for people and for scripts. */
#pragma once

#include "ctxfs/base/display.h"
#include "ctxfs/query/budget.h"

/* Appends its tables; unless `whole`, only the first rows of each. */
void budget_append_text(const Budget *budget, GString *out, Screen screen, bool whole);

/* Appends only the last part of that text: whether the gate holds, and if not, for which paths. */
void budget_append_verdict(const Budget *budget, GString *out, Screen screen, bool whole);

/* Appends an object for each group. */
void budget_append_json(const Budget *budget, GString *out);
