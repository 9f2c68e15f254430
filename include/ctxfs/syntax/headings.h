/* The headings of a Markdown text, as a reader sees them. */
#pragma once

#include "ctxfs/base/text.h"

/* A heading that starts with "#" or is underlined, and is not in code, a quote or a list. */
typedef struct {
	char *title;       /* as written, without the marks, on one line */
	int level;         /* from 1 to 6 */
	const char *start; /* of its first line, in the text */
	guint lines_before;
} Heading;

/* A new array with each Heading of `text`, in order. Fails past ctxfs's limits for Markdown. */
GArray *headings_find(Span text, GError **error);
