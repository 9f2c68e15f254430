/* The answer of `ctxfs log`. */
#pragma once

#include "ctxfs/base/display.h"
#include "ctxfs/query/log.h"

/* Appends the newest commits and the largest older rises, about a screen; or with `whole`, all. */
void log_append_text(const Log *log, GString *out, Screen screen, bool whole);

/* Appends a line for each commit. */
void log_append_json(const Log *log, GString *out);
