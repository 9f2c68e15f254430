/*
 * Where the Markdown of Claude Code 2.1.358 differs from cmark's. cmark is given a copy of the
 * source, with the same lines, that it reads as the client reads the source.
 */
#pragma once

#include "ctxfs/text.h"

#include <cmark.h>

/*
 * Appends `line`, which starts at `offset` in the source, to the copy. Each @ becomes "@OFFSET@",
 * which like it is punctuation at both ends. Text nodes keep their length otherwise.
 */
void markdown_dialect_append(GString *copy, Span line, size_t offset);

/*
 * Some differences depend on the block around a line, and so show only after parsing. If the client
 * would read `line`, which is line `index` of `block` counting from 0, as another kind of block,
 * returns what to put before its first < to make cmark agree. Otherwise NULL.
 */
char *markdown_dialect_correction(cmark_node *block, Span line, int index);
