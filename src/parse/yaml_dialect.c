#include "yaml_dialect.h"

#include "escape.h"

#include <string.h>

enum {
	STAND_IN_BASE = 0x100000, /* a plane for private use, which is plain text to libyaml */
	REPLACEMENT_CHARACTER = 0xfffd,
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

/* Whether `before` ends in a line that so far is only the dash of a list item. */
static bool ends_in_dash(const GString *before)
{
	size_t at = before->len;
	if (!at || before->str[--at] != '-')
		return false;
	while (at && before->str[at - 1] == ' ')
		at--;
	return !at || before->str[at - 1] == '\n';
}

GString *yaml_dialect_hide(Span text)
{
	GString *source = g_string_sized_new(text.length);
	while (text.length) {
		gunichar c = g_utf8_get_char(text.data);
		if (is_unreadable(c) || starts_plain_scalar(source, text))
			c += STAND_IN_BASE;
		else if (c == '\t' && ends_in_dash(source))
			c = ' ';
		if (c < 0x80)
			g_string_append_c(source, c);
		else
			g_string_append_unichar(source, c);
		text = text_skip(text, g_utf8_next_char(text.data) - text.data);
	}
	return source;
}

char *yaml_dialect_reveal(Span text)
{
	/* A tag's %XX escapes can spell anything. */
	g_autofree char *valid = g_utf8_make_valid(text.data, text.length);
	if (g_str_is_ascii(valid))
		return g_steal_pointer(&valid);

	GString *revealed = g_string_sized_new(text.length);
	for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
		gunichar c = g_utf8_get_char(at);
		gunichar hidden = c - STAND_IN_BASE;
		bool stands_in = c > STAND_IN_BASE && (is_unreadable(hidden) ||
						       text_is_one_of(MIN(hidden, 0x7f), "?:,"));
		g_string_append_unichar(revealed, stands_in ? hidden : c);
	}
	return g_string_free(revealed, FALSE);
}

static void replace(GString *source, size_t offset, size_t length, gunichar c)
{
	g_string_erase(source, offset, length);
	g_string_insert_unichar(source, offset, c);
}

/* `offset` is where the digits of an escape start. */
static bool respell_surrogate(GString *source, size_t offset)
{
	offset -= strlen("\\u");
	Span rest = { source->str + offset, source->len - offset };
	if (!escape_is_surrogate(escape_unit(rest)))
		return false;
	gunichar pair = escape_pair(rest);
	replace(source, offset, pair ? 2 * ESCAPE_BYTES : ESCAPE_BYTES,
		pair ? pair : REPLACEMENT_CHARACTER);
	return true;
}

/* libyaml stopped at `offset` in the tag that starts at `start`. */
static bool respell_tag(GString *source, size_t start, size_t offset)
{
	const char *at = source->str + offset;
	if (*at == ']' && !text_find((Span){ source->str + start, offset - start }, "%5B")) {
		g_string_insert_c(source, offset, ' '); /* it closes a list */
		return true;
	}

	size_t length = 0;
	while ((guchar)at[length] >= 0x80)
		length++;
	if (!length && !text_is_one_of(*at, "[],"))
		return false;
	g_autofree char *part = g_strndup(at, MAX(length, 1));
	g_autofree char *escaped = g_uri_escape_string(part, NULL, FALSE);
	g_string_erase(source, offset, strlen(part));
	g_string_insert(source, offset, escaped);
	return true;
}

static size_t offset_of(const GString *source, yaml_mark_t mark)
{
	return g_utf8_offset_to_pointer(source->str, (glong)mark.index) - source->str;
}

/* libyaml has no error codes, so its messages have to serve. */
bool yaml_dialect_respell(GString *source, const yaml_parser_t *parser)
{
	if (parser->error != YAML_SCANNER_ERROR && parser->error != YAML_PARSER_ERROR)
		return false;
	size_t offset = offset_of(source, parser->problem_mark);
	char c = source->str[offset];

	if (strstr(parser->problem, "invalid Unicode character escape"))
		return respell_surrogate(source, offset);
	if (g_strcmp0(parser->context, "while scanning a tag") == 0)
		return respell_tag(source, offset_of(source, parser->context_mark), offset);

	if (c == ':' && strstr(parser->problem, "found unexpected ':'"))
		g_string_insert_c(source, offset + 1, ' '); /* [a:] */
	else if (c == ':' && strstr(parser->problem, "did not find expected key"))
		g_string_insert_c(source, offset, '~'); /* an empty key */
	else if (c == ',' && g_strcmp0(parser->context, "while parsing a block node") == 0)
		replace(source, offset, 1, STAND_IN_BASE + ','); /* a: , b */
	else
		return false;
	return true;
}

static bool is_bad_tag(const char *tag)
{
	if (tag[0] != '!' || tag[1] == '\0')
		return false;
	return (!g_ascii_isalnum(tag[1]) && tag[1] != '-') || strchr(tag + 1, '!');
}

/* Whether a later line of the quoted string at `place` is not indented past its key. */
static bool has_shallow_line(YamlPlace place)
{
	Span line;
	text_next_line(&place.text, &line);
	while (text_next_line(&place.text, &line)) {
		if (text_trim(line).length && (int)strspn(line.data, " ") <= place.indent)
			return true;
	}
	return false;
}

static bool is_quoted(const yaml_event_t *event)
{
	return event->type == YAML_SCALAR_EVENT &&
	       (event->data.scalar.style == YAML_SINGLE_QUOTED_SCALAR_STYLE ||
		event->data.scalar.style == YAML_DOUBLE_QUOTED_SCALAR_STYLE);
}

const char *yaml_dialect_objection(const yaml_event_t *event, const char *tag, YamlPlace place)
{
	if (tag && is_bad_tag(tag))
		return "a value that starts with ! needs quotes";
	if (place.in_flow && (int)event->start_mark.column <= place.indent)
		return "a line inside brackets is not indented";
	if (!is_quoted(event))
		return NULL;
	if (place.text.data[place.text.length] == '#')
		return "a comment needs a space before it";
	return has_shallow_line(place) ? "a line inside quotes is not indented" : NULL;
}
