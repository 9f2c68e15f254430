#include "yaml_dialect.h"

#include "../escape.h"

#include <string.h>

/* A plane for private use, which is plain text to libyaml. */
enum {
	STAND_IN_BASE = 0x100000,
	STAND_IN_FIRST_BYTE = 0xf4, /* in UTF-8 */
};

/* YAML 1.1, which libyaml reads, ends a line at U+0085, U+2028 and U+2029 too. */
static bool is_unreadable(gunichar c)
{
	if (c < ' ')
		return c != '\0' && c != '\t' && c != '\n' && c != '\r';
	return (c >= 0x7f && c <= 0x9f) || c == 0x2028 || c == 0x2029 || c == 0xfeff ||
	       c == 0xfffe || c == 0xffff;
}

/* Inside brackets libyaml takes these for indicators even if text follows, as in `[?.ts]`. */
static bool starts_plain_scalar(const GString *before, Span rest)
{
	return rest.length > 1 && (rest.data[0] == '?' || rest.data[0] == ':') &&
	       !g_ascii_isspace(rest.data[1]) && before->len &&
	       text_is_one_of(before->str[before->len - 1], rest.data[0] == '?' ? "[{, " : "[{,");
}

/*
 * The length of the start of `line` in which the client, unlike libyaml, takes a tab for a space.
 */
static size_t lenient_length(Span line, bool after_plain)
{
	Span text = text_trim_start(line);
	if (!text.length || text.data[0] == '#')
		return after_plain || text_starts_with(line, " ") ? line.length - text.length : 0;
	Span indent = { line.data, line.length - text.length };
	if (text.data[0] != '-' || text_find(indent, "\t"))
		return 0;
	return line.length - text_trim_start(text_skip(text, 1)).length;
}

/* The length of the start of `text` that surely needs no stand-in. */
static size_t plain_length(Span text)
{
	size_t length = 0;
	for (; length < text.length; length++) {
		guchar c = text.data[length];
		if (c < ' ' || c > '~' || c == '?' || c == ':')
			break;
	}
	return length;
}

/* `line` is a part of the text that begins at `start`. */
static void append_hidden(GString *source, OffsetMap *map, const char *start, Span line,
			  bool after_plain)
{
	const char *lenient_end = line.data + lenient_length(line, after_plain);
	while (line.length) {
		size_t plain = plain_length(line);
		g_string_append_len(source, line.data, plain);
		line = text_skip(line, plain);
		if (!line.length)
			break;

		gunichar c = g_utf8_get_char(line.data);
		if (is_unreadable(c) || starts_plain_scalar(source, line))
			c += STAND_IN_BASE;
		else if (c == '\t' && line.data < lenient_end)
			c = ' ';
		line = text_skip(line, g_utf8_next_char(line.data) - line.data);
		if (c < 0x80) {
			g_string_append_c(source, c);
		} else {
			g_string_append_unichar(source, c);
			offset_map_mark(map, source->len, line.data - start);
		}
	}
}

GString *yaml_dialect_hide(Span text, OffsetMap *map)
{
	const char *start = text.data;
	GString *source = g_string_sized_new(text.length + 1);
	bool after_plain = false; /* the last line with text ends in an unquoted value */
	for (Span line; text_next_line(&text, &line);) {
		append_hidden(source, map, start, line, after_plain);
		g_string_append_c(source, '\n');
		line = text_trim(line);
		if (line.length)
			after_plain = !text_is_one_of(line.data[line.length - 1], "\"':]");
	}
	offset_map_mark(map, source->len, text.data - start); /* the last line feed may be new */
	return source;
}

char *yaml_dialect_reveal(Span text)
{
	if (text_ascii_length(text) == text.length && !memchr(text.data, '\0', text.length))
		return g_strndup(text.data, text.length);
	/* A tag's %XX escapes can spell anything. */
	g_autofree char *valid = g_utf8_make_valid(text.data, text.length);
	if (!strchr(valid, STAND_IN_FIRST_BYTE))
		return g_steal_pointer(&valid);

	GString *revealed = g_string_sized_new(text.length);
	for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
		gunichar c = g_utf8_get_char(at);
		gunichar hidden = c - STAND_IN_BASE;
		bool stands_in = c > STAND_IN_BASE && (is_unreadable(hidden) ||
						       text_is_one_of(MIN(hidden, 0x7f), "?:,\t"));
		g_string_append_unichar(revealed, stands_in ? hidden : c);
	}
	return g_string_free(revealed, FALSE);
}

static void replace_text(GString *source, OffsetMap *map, size_t offset, size_t length,
			 const char *text)
{
	g_string_insert(g_string_erase(source, offset, length), offset, text);
	offset_map_replace(map, offset, length, strlen(text));
}

static void replace(GString *source, OffsetMap *map, size_t offset, size_t length, gunichar c)
{
	char text[8] = "";
	g_unichar_to_utf8(c, text);
	replace_text(source, map, offset, length, text);
}

/* `offset` is where the digits of an escape start. */
static bool respell_surrogate(GString *source, OffsetMap *map, size_t offset)
{
	offset -= strlen("\\u");
	Span rest = { source->str + offset, source->len - offset };
	gunichar pair = escape_pair(rest);
	if (pair)
		replace(source, map, offset, (size_t)2 * ESCAPE_BYTES, pair);
	return pair != 0;
}

/* libyaml stopped at `offset` in the tag that starts at `start`. */
static bool respell_tag(GString *source, OffsetMap *map, size_t start, size_t offset)
{
	const char *at = source->str + offset;
	Span tag = { source->str + start, offset - start };
	if (*at == '{' || (*at == ']' && !text_find(tag, "%5B"))) {
		replace(source, map, offset, 0, ' '); /* it opens a map, or closes a list */
		return true;
	}

	size_t length = 0;
	while ((guchar)at[length] >= 0x80)
		length++;
	if (!length && !text_is_one_of(*at, "[],#\\^<"))
		return false;
	g_autofree char *part = g_strndup(at, MAX(length, 1));
	g_autofree char *escaped = g_uri_escape_string(part, NULL, FALSE);
	replace_text(source, map, offset, strlen(part), escaped);
	return true;
}

static size_t offset_of(const GString *source, yaml_mark_t mark)
{
	return g_utf8_offset_to_pointer(source->str, (glong)mark.index) - source->str;
}

/* libyaml has no error codes, so its messages have to serve. */
bool yaml_dialect_respell(GString *source, OffsetMap *map, const yaml_parser_t *parser)
{
	if (parser->error != YAML_SCANNER_ERROR && parser->error != YAML_PARSER_ERROR)
		return false;
	size_t offset = offset_of(source, parser->problem_mark);
	char c = source->str[offset];

	if (strstr(parser->problem, "invalid Unicode character escape"))
		return respell_surrogate(source, map, offset);
	if (g_strcmp0(parser->context, "while scanning a tag") == 0)
		return respell_tag(source, map, offset_of(source, parser->context_mark), offset);

	if (c == ':' && strstr(parser->problem, "found unexpected ':'"))
		replace(source, map, offset + 1, 0, ' '); /* [a:] */
	else if (c == ':' && strstr(parser->problem, "did not find expected key"))
		replace(source, map, offset, 0, '~'); /* an empty key */
	else if (c == ',' && g_strcmp0(parser->context, "while parsing a block node") == 0)
		replace(source, map, offset, 1, STAND_IN_BASE + ','); /* a: , b */
	else if (c == '\t' && offset && source->str[offset - 1] == ' ' &&
		 g_strcmp0(parser->context, "while scanning a block scalar") == 0)
		replace(source, map, offset, 1, STAND_IN_BASE + '\t');
	else
		return false;
	return true;
}

bool yaml_dialect_allows_tag(const char *tag)
{
	if (tag[0] != '!' || tag[1] == '\0')
		return true;
	return (g_ascii_isalnum(tag[1]) || tag[1] == '-') && !strchr(tag + 1, '!');
}

const char *yaml_dialect_check_enclosed(Span value, int indent)
{
	if (value.data[value.length] == '#')
		return "a comment needs a space before it";

	const char *exempt = text_is_one_of(value.data[value.length - 1], "]}") ? "]},#" : "";
	Span line;
	text_next_line(&value, &line);
	while (text_next_line(&value, &line)) {
		Span text = text_trim_start(line);
		if (text.length && !text_is_one_of(text.data[0], exempt) &&
		    (int)strspn(line.data, " ") <= indent)
			return "a line inside quotes or brackets is not indented with spaces";
	}
	return NULL;
}
