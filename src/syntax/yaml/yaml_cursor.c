/*
 * Folding changes only spaces, tabs and line ends. So the other characters of a text and of its
 * spelling come in the same order, and can be paired without parsing the scalar again.
 */
#include "yaml_cursor.h"

#include "../escape.h"

#include <string.h>

#define BLANKS " \t\r\n"

/* The number of hexadecimal digits after the escape letter `c`. */
static size_t digits_after(char c)
{
	return c == 'x' ? 2 : c == 'u' ? 4 : c == 'U' ? 8 : 0;
}

/* The bytes in which the character at the cursor is spelled. */
static size_t spelled_length(const YamlCursor *cursor)
{
	const char *at = cursor->written;
	char quote = cursor->spelling->quote;
	if (quote == '"' && at[0] == '\\') {
		Span rest = { at, strnlen(at, (size_t)2 * ESCAPE_BYTES) };
		return escape_pair(rest) ? rest.length : MIN(2 + digits_after(at[1]), rest.length);
	}
	if (quote == '\'' && at[0] == '\'' && at[1] == '\'')
		return 2;
	return *at ? g_utf8_next_char(at) - at : 0;
}

/* Whether the cursor is at a blank, or at an escape for one. */
static bool at_blank(const YamlCursor *cursor)
{
	const char *at = cursor->written;
	if (cursor->spelling->quote != '"' || at[0] != '\\')
		return text_is_one_of(at[0], BLANKS);
	g_autofree char *digits = g_strndup(at + 2, at[1] ? digits_after(at[1]) : 0);
	guint64 code = g_ascii_strtoull(digits, NULL, 16);
	return text_is_one_of(at[1], BLANKS "tnr") || (code <= ' ' && text_is_one_of(code, BLANKS));
}

static void skip_written_blanks(YamlCursor *cursor)
{
	while (at_blank(cursor)) {
		cursor->written += spelled_length(cursor);
		cursor->line += yaml_ends_line(cursor->written - 1);
	}
}

static void move_to(YamlCursor *cursor, const char *position)
{
	for (; cursor->text < position; cursor->text = g_utf8_next_char(cursor->text)) {
		if (text_is_one_of(*cursor->text, BLANKS))
			continue;
		skip_written_blanks(cursor);
		cursor->written += spelled_length(cursor);
	}
}

static size_t offset_of(const YamlCursor *cursor)
{
	return cursor->spelling->start + (cursor->written - cursor->spelling->written);
}

YamlCursor yaml_cursor_start(const YamlValue *scalar)
{
	const YamlSpelling *spelling = scalar->spelling;
	if (!spelling)
		return (YamlCursor){ 0 };
	return (YamlCursor){ scalar->text, spelling->written, spelling->line, spelling };
}

TextRange yaml_cursor_find(YamlCursor *cursor, Span part)
{
	if (!cursor->spelling)
		return (TextRange){ 0 };
	move_to(cursor, part.data);
	skip_written_blanks(cursor);
	TextRange range = { .start = offset_of(cursor), .line = cursor->line };
	move_to(cursor, part.data + part.length);
	range.end = offset_of(cursor);
	return range;
}
