/* The findings of `check`, for people, scripts and GitHub. */
#pragma once

#include "ctxfs/query/check.h"

/* Appends two lines for each, and on a terminal the totals. */
void findings_append_text(const Findings *findings, GString *out, Screen screen);

/* Appends an object for each. */
void findings_append_json(const Findings *findings, GString *out);

/* Appends the workflow commands that annotate a pull request. */
void findings_append_github(const Findings *findings, GString *out);
