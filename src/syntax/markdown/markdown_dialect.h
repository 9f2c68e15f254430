/*
 * Where the client's Markdown differs from cmark's. cmark is given a copy of the
 * source, with the same lines, that it reads as the client reads the source.
 */
#pragma once

#include "ctxfs/base/text.h"

#include <cmark.h>

/*
 * Appends `line`, which starts at `offset` in the source, to the copy. Each @ becomes "@OFFSET@",
 * which like it is punctuation at both ends. Text nodes keep their length otherwise.
 */
void markdown_dialect_append(GString *copy, Span line, size_t offset);

/*
 * Other differences depend on the block around a line, and so show only after parsing. Each of the
 * next three returns what to put before the first < of `line` to make cmark agree, or NULL.
 */

/* For a line of the HTML `block`, which stands straight below a paragraph and outside a list. */
char *markdown_dialect_correct_html(cmark_node *block, Span line, bool is_first);

/* For an HTML `block` that starts with <! or <?. The client reads on after its end as prose. */
char *markdown_dialect_correct_declaration(cmark_node *block);

/* For a line, not the first, of a list item's `paragraph`. */
char *markdown_dialect_correct_item(cmark_node *paragraph, Span line);
