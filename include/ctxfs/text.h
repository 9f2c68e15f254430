/* Text as the client's JavaScript sees it. Except in text_decode(), text is UTF-8 and may hold NUL. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* A stretch of someone else's text. */
typedef struct {
	const char *data;
	size_t length;
} Span;

/* Returns `bytes` as valid UTF-8, with U+FFFD wherever Node would put it. Clean input is shared. */
GBytes *text_decode(GBytes *bytes);

/* The whole of `bytes`. Its data is never NULL. */
Span text_span(GBytes *bytes);

/* Whether `c` is white space to JavaScript, as U+00A0 and U+FEFF are. */
bool text_is_space(gunichar c);

/* `text` without the white space around it. */
Span text_trim(Span text);

/* The number of lines; a last one without a line feed counts. */
size_t text_count_lines(Span text);

/* The length in UTF-16 units. */
size_t text_utf16_length(Span text);
