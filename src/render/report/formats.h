/* The formats of a report, for report.c's table. */
#pragma once

#include "ctxfs/render/report.h"

char *context_text_head(const Context *context, const char *path);
Rope *context_text_body(const Context *context);

char *context_json_head(const Context *context, const char *path);
Rope *context_json_body(const Context *context);
