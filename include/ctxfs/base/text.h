/*
 * Text as the client's JavaScript sees it. Except in text_decode(), text is UTF-8 and may hold NUL.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <string.h>

/* A part of a text, not ended by NUL. It does not own its bytes. */
typedef struct {
	const char *data;
	size_t length;
} Span;

/* Where something is written in a file. All zero if it is written nowhere. */
typedef struct {
	size_t start, end; /* byte offsets in the decoded file; `end` is just after the last byte */
	int line;          /* of `start`, from 1 */
} TextRange;

/*
 * `bytes` as valid UTF-8, with U+FFFD wherever Node would put it. The caller owns the result, which
 * is a new reference to `bytes` if that is valid already.
 */
GBytes *text_decode(GBytes *bytes);

/* The whole of `bytes`. Its data is never NULL. */
Span text_span(GBytes *bytes);

/* Whether `c` is white space to JavaScript, as U+00A0 and U+FEFF are. */
bool text_is_space(gunichar c);

/* `text` without the white space around it. */
Span text_trim(Span text);

/* The number of lines; a last one without a line feed counts. */
size_t text_count_lines(Span text);

/* How many of the first bytes of `text` are ASCII. */
size_t text_ascii_length(Span text);

/* The length in UTF-16 units. */
size_t text_utf16_length(Span text);

/* The whole of `string`. */
Span text_of(const char *string);

/* `text` without its first `count` bytes, which it must have. */
static inline Span text_skip(Span text, size_t count)
{
	return (Span){ text.data + count, text.length - count };
}

/* `text` without the white space at its start. */
Span text_trim_start(Span text);

/* `text` without a byte order mark at its start. */
Span text_skip_bom(Span text);

/* Whether the first bytes of `text` are `prefix`. */
static inline bool text_starts_with(Span text, const char *prefix)
{
	size_t length = strlen(prefix);
	return text.length >= length && memcmp(text.data, prefix, length) == 0;
}

/* Whether the last bytes of `text` are `suffix`. */
bool text_ends_with(Span text, const char *suffix);

/* Where `needle`, which is not empty, first stands in `text`, or NULL. */
const char *text_find(Span text, const char *needle);

/* Where `c` last stands in `text`, or NULL. */
const char *text_find_last(Span text, char c);

/* Where `c` first stands in `string`, or else the end of `string`. */
const char *text_find_or_end(const char *string, char c);

/* Whether `string` holds `needle`, whatever the case of its ASCII letters. */
bool text_holds_any_case(const char *string, const char *needle);

/* Moves the first line of `rest` to `line`, without its line feed. False if none is left. */
bool text_next_line(Span *rest, Span *line);

/* The line, from 1, that holds `position`, which points into `text` or to its end. */
int text_line_at(Span text, const char *position);

/* Whether `c` is one of the characters of `set`. Unlike for strchr(), NUL never is. */
static inline bool text_is_one_of(char c, const char *set)
{
	while (*set && *set != c)
		set++;
	return *set;
}

/* How many of the first bytes of `text` are in `set`. */
static inline size_t text_count_leading(Span text, const char *set)
{
	size_t count = 0;
	while (count < text.length && text_is_one_of(text.data[count], set))
		count++;
	return count;
}

/* The columns that `text` takes in a terminal. */
size_t text_columns(const char *text);

/* The same for the one character that starts at `character`. */
size_t text_columns_at(const char *character);
