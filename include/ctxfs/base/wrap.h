/*
 * Fits text for people to a width. The text is escaped already, as by display_text(), and may hold
 * the styles of display.h. A width of 0 columns means that there is no limit.
 */
#pragma once

#include "ctxfs/base/display.h"

/* The columns that `text` takes in a terminal. Its styles take none. */
size_t wrap_width(Span text);

/*
 * Appends `text`, which has no line feed, to the last line of `out`. It breaks at spaces, and new
 * lines start with `indent` spaces. A word that is too long for any line runs over. No new line
 * starts with something that Markdown or a CI runner would act on.
 */
void wrap_append(GString *out, size_t columns, size_t indent, const char *text);

/*
 * Wraps each line of `out` that is too long, from the byte `start` on. Plain prose goes on at the
 * margin. Any other line goes on further in, and after a "- ", a "label:" or a figure below its own
 * text. So a renderer can write long lines, and call this at its end with the screen's columns.
 */
void wrap_lines(GString *out, size_t start, size_t columns);

/*
 * Takes from `rest`, which has no styles, the most that fits in `columns`. It breaks at a space,
 * else after a slash, else anywhere. For the cells of a table, which must never run over.
 */
Span wrap_take(Span *rest, size_t columns);

/* Appends `count` copies of `c`. */
void wrap_pad(GString *out, char c, size_t count);
