#include "ctxfs/base/text.h"

#include <string.h>

#define BOM "\xef\xbb\xbf"
#define REPLACEMENT "\xef\xbf\xbd"

/*
 * The length of the sequence that starts `text`, or of as much of it as is well formed. Node
 * writes one U+FFFD for such a part, where g_utf8_make_valid() writes one for each byte.
 */
static inline size_t sequence_length(Span text, bool *complete)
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

size_t text_ascii_length(Span text)
{
	const guint64 high_bits = 0x8080808080808080;
	size_t at = 0;
	for (guint64 words[2]; text.length - at >= sizeof words; at += sizeof words) {
		memcpy(words, text.data + at, sizeof words);
		if ((words[0] | words[1]) & high_bits)
			break;
	}
	while (at < text.length && (guchar)text.data[at] < 0x80)
		at++;
	return at;
}

/* The length of the valid start of `text`. g_utf8_validate() is slower, and refuses NUL. */
static size_t valid_length(Span text)
{
	size_t at = 0;
	while (at < text.length) {
		if ((guchar)text.data[at] < 0x80) {
			at += text_ascii_length(text_skip(text, at));
			continue;
		}
		bool complete = false;
		size_t length = sequence_length(text_skip(text, at), &complete);
		if (!complete)
			break;
		at += length;
	}
	return at;
}

GBytes *text_decode(GBytes *bytes)
{
	Span rest = text_span(bytes);
	size_t valid = valid_length(rest);
	if (valid == rest.length)
		return g_bytes_ref(bytes);

	GString *decoded = g_string_sized_new(rest.length);
	for (; valid < rest.length; valid = valid_length(rest)) {
		g_string_append(g_string_append_len(decoded, rest.data, valid), REPLACEMENT);
		bool complete = false;
		rest = text_skip(rest, valid + sequence_length(text_skip(rest, valid), &complete));
	}
	return g_string_free_to_bytes(g_string_append_len(decoded, rest.data, valid));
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

bool text_is_space(gunichar c)
{
	if (c < 0x80)
		return c == ' ' || (c >= '\t' && c <= '\r');
	return c == 0xfeff || g_unichar_isspace(c);
}

static bool is_space_at(const char *at)
{
	return text_is_space((guchar)*at < 0x80 ? (guchar)*at : g_utf8_get_char(at));
}

Span text_trim_start(Span text)
{
	while (text.length && is_space_at(text.data))
		text = text_skip(text, g_utf8_next_char(text.data) - text.data);
	return text;
}

Span text_trim(Span text)
{
	text = text_trim_start(text);
	while (text.length) {
		const char *last = text.data + text.length - 1;
		last = (guchar)*last < 0x80 ? last : g_utf8_prev_char(last + 1);
		if (!is_space_at(last))
			break;
		text.length = last - text.data;
	}
	return text;
}

Span text_skip_bom(Span text)
{
	return text_starts_with(text, BOM) ? text_skip(text, strlen(BOM)) : text;
}

bool text_ends_with(Span text, const char *suffix)
{
	size_t length = strlen(suffix);
	return text.length >= length &&
	       text_starts_with(text_skip(text, text.length - length), suffix);
}

const char *text_find(Span text, const char *needle)
{
	/* Most texts lack even the first character, which is far quicker to find out. */
	const char *first = memchr(text.data, needle[0], text.length);
	return first ? memmem(first, text.data + text.length - first, needle, strlen(needle))
		     : NULL;
}

const char *text_find_last(Span text, char c)
{
	for (size_t i = text.length; i-- > 0;)
		if (text.data[i] == c)
			return text.data + i;
	return NULL;
}

const char *text_find_or_end(const char *string, char c)
{
	const char *found = strchr(string, c);
	return found ? found : string + strlen(string);
}

bool text_holds_any_case(const char *string, const char *needle)
{
	size_t length = strlen(needle);
	while (*string && g_ascii_strncasecmp(string, needle, length) != 0)
		string++;
	return *string || !length;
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

size_t text_columns_at(const char *character)
{
	if ((unsigned char)*character < 0x80)
		return 1;
	gunichar c = g_utf8_get_char(character);
	return !g_unichar_iszerowidth(c) + g_unichar_iswide(c);
}

size_t text_columns(const char *text)
{
	size_t width = text_ascii_length(text_of(text));
	for (text += width; *text; text = (guchar)*text < 0x80 ? text + 1 : g_utf8_next_char(text))
		width += text_columns_at(text);
	return width;
}
