/* The formats of a report, for report.c's table. */
#pragma once

#include "ctxfs/render/report.h"

/* As report_head() and report_body(), for the text. */
char *context_text_head(const Context *context, const char *path);
Rope *context_text_body(const Context *context, ReportCache *cache);

/* The same for JSON. */
char *context_json_head(const Context *context, const char *path);
Rope *context_json_body(const Context *context, ReportCache *cache);
