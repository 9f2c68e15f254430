/* The findings of `check`, for people, scripts and GitHub. */
#pragma once

#include "ctxfs/base/display.h"
#include "ctxfs/query/check.h"

/*
 * Appends two lines for each, and a line of totals. Unless `whole`, what repeats is folded. If
 * there is nothing at all to count, only a terminal gets that line.
 */
void findings_append_text(const Findings *findings, GString *out, Screen screen, bool whole);

/* Appends an object for each. */
void findings_append_json(const Findings *findings, GString *out);

/* Appends the workflow commands that annotate a pull request. */
void findings_append_github(const Findings *findings, GString *out);
