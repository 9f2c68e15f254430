/* The findings of `check` as SARIF 2.1.0, which code scanning services and editors read. */
#pragma once

#include "ctxfs/query/check.h"

/* Appends one log with one run, also if there are no findings. */
void sarif_append(const Findings *findings, const char *tool_version, GString *out);
