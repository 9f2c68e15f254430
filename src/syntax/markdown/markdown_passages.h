/*
 * Most of a file has no import and no comment, and cmark need not see it. Written by hand, since
 * cmark can only parse a whole text, with the inlines of every paragraph.
 */
#pragma once

#include "ctxfs/base/text.h"

/* Some whole lines of a text. */
typedef struct {
	size_t offset, length;
	int first_line; /* from 1 */
} Passage;

/*
 * A new array with each Passage of `source` that bears on an import or a comment, in order. These
 * are parsed in the same way if all other lines are empty. `source` has only line feeds.
 */
GArray *markdown_find_passages(Span source);

/* False only if `text` can hold no import, nothing that looks like one, and no comment. */
bool markdown_may_matter(Span text);
