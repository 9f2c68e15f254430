/*
 * A context as text. A report is its head, which names the path, and then its body, which all paths
 * of the context share. It depends on nothing but its inputs.
 */
#pragma once

#include "ctxfs/base/display.h"
#include "ctxfs/base/rope.h"
#include "ctxfs/engine/context.h"

typedef enum {
	FORMAT_TEXT,
	FORMAT_JSON,
	FORMAT_TOKENS,
	FORMAT_COUNT,
} Format;

/* `path` is absolute, or NULL for the launch. */
char *report_head(const Context *context, Format format, const char *path);

Rope *report_body(const Context *context, Format format);

/* The body of the text, up to where the layers' own text starts. */
Rope *report_summary(const Context *context, Screen screen);
