/* Where the tokens of a text go: a count for each of its headings. */
#pragma once

#include "ctxfs/engine/context.h"

/* A heading and its own text, up to the next heading of any level. */
typedef struct {
	int line;      /* in the file; for a heading of an inlined file, that of its import */
	char *heading; /* with credentials masked; NULL for the text before the first one */
	int level;     /* from 1 to 6; 0 without a heading */
	size_t tokens;
} Section;

/*
 * Each function gives a new array of Section, whose tokens add up exactly to those of the text. A
 * text that is past ctxfs's limits for Markdown is one section, and `problem` is then set.
 */

/* Of the text that `layer` gives the model. A withheld layer is one section without a heading. */
GArray *sections_of_layer(const Context *context, const Decision *layer, GError **problem);

/* Of a whole file, with its comments. Its front matter comes before the first heading. */
GArray *sections_of_file(TokenFamily family, Span bytes, GError **problem);
