#include "ctxfs/text.h"

#include <string.h>

#define BOM "\xef\xbb\xbf"
#define REPLACEMENT "\xef\xbf\xbd"

/*
 * The length of the sequence that starts `text`, or of as much of it as is well formed. Node
 * writes one U+FFFD for such a part, where g_utf8_make_valid() writes one for each byte.
 */
static size_t sequence_length(Span text, bool *complete)
{
	const guchar *bytes = (const guchar *)text.data;
	guchar lead = bytes[0];
	*complete = lead < 0x80;
	if (lead < 0xc2 || lead > 0xf4)
		return 1;

	/* The second byte's range rules out overlong forms, surrogates and all past U+10FFFF. */
	guchar low = lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
	guchar high = lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf;
	size_t wanted = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
	size_t length = 1;
	while (length < MIN(wanted, text.length) && bytes[length] >= low && bytes[length] <= high) {
		length++;
		low = 0x80;
		high = 0xbf;
	}
	*complete = length == wanted;
	return length;
}

GBytes *text_decode(GBytes *bytes)
{
	Span rest = text_span(bytes);
	if (g_utf8_validate_len(rest.data, rest.length, NULL))
		return g_bytes_ref(bytes);

	GString *decoded = g_string_sized_new(rest.length);
	while (rest.length) {
		bool complete = false;
		size_t length = sequence_length(rest, &complete);
		if (complete)
			g_string_append_len(decoded, rest.data, length);
		else
			g_string_append(decoded, REPLACEMENT);
		rest = text_skip(rest, length);
	}
	return g_string_free_to_bytes(decoded);
}

Span text_span(GBytes *bytes)
{
	size_t length = 0;
	const char *data = g_bytes_get_data(bytes, &length);
	return (Span){ data ? data : "", length };
}

Span text_of(const char *string)
{
	return (Span){ string, strlen(string) };
}

Span text_skip(Span text, size_t count)
{
	return (Span){ text.data + count, text.length - count };
}

bool text_is_space(gunichar c)
{
	if (c < 0x80)
		return c == ' ' || (c >= '\t' && c <= '\r');
	return c == 0xfeff || g_unichar_isspace(c);
}

Span text_trim_start(Span text)
{
	while (text.length && text_is_space(g_utf8_get_char(text.data)))
		text = text_skip(text, g_utf8_next_char(text.data) - text.data);
	return text;
}

Span text_trim(Span text)
{
	text = text_trim_start(text);
	while (text.length) {
		const char *last = g_utf8_prev_char(text.data + text.length);
		if (!text_is_space(g_utf8_get_char(last)))
			break;
		text.length = last - text.data;
	}
	return text;
}

Span text_skip_bom(Span text)
{
	return text_starts_with(text, BOM) ? text_skip(text, strlen(BOM)) : text;
}

bool text_starts_with(Span text, const char *prefix)
{
	size_t length = strlen(prefix);
	return text.length >= length && memcmp(text.data, prefix, length) == 0;
}

bool text_ends_with(Span text, const char *suffix)
{
	size_t length = strlen(suffix);
	return text.length >= length &&
	       text_starts_with(text_skip(text, text.length - length), suffix);
}

const char *text_find(Span text, const char *needle)
{
	return memmem(text.data, text.length, needle, strlen(needle));
}

bool text_next_line(Span *rest, Span *line)
{
	if (!rest->length)
		return false;
	const char *feed = memchr(rest->data, '\n', rest->length);
	*line = (Span){ rest->data, feed ? (size_t)(feed - rest->data) : rest->length };
	*rest = text_skip(*rest, line->length + (feed != NULL));
	return true;
}

size_t text_count_lines(Span text)
{
	size_t count = 0;
	for (Span line; text_next_line(&text, &line);)
		count++;
	return count;
}

int text_line_at(Span text, const char *position)
{
	Span before = { text.data, position - text.data };
	return (int)text_count_lines(before) + (!before.length || text_ends_with(before, "\n"));
}

size_t text_utf16_length(Span text)
{
	size_t units = 0;
	for (size_t i = 0; i < text.length; i++) {
		guchar byte = text.data[i];
		units += ((byte & 0xc0) != 0x80) + (byte >= 0xf0);
	}
	return units;
}

bool text_is_one_of(char c, const char *set)
{
	return c != '\0' && strchr(set, c) != NULL;
}
