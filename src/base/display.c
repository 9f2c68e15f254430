#include "ctxfs/base/display.h"

#include <string.h>

/* Control characters, and those that break a line or turn the rest of it around. */
static bool is_unruly(gunichar c)
{
	return c < 0x20 || (c >= 0x7f && c < 0xa0) || (c >= 0x2028 && c <= 0x202e) ||
	       (c >= 0x2066 && c <= 0x2069);
}

/*
 * A CI runner takes a line of its log for a command if it starts with "::" after any white space,
 * or if it holds "##[". A name may start a line, and a colon may follow it. Returns the first
 * character in `text`, from `from` on, that must be escaped for that reason; or NULL.
 */
static const char *find_command_mark(const char *text, const char *from)
{
	const char *start = text;
	while (g_unichar_validate(g_utf8_get_char_validated(start, -1)) &&
	       text_is_space(g_utf8_get_char(start)))
		start = g_utf8_next_char(start);
	if (start >= from && start[0] == ':' && (start[1] == ':' || !start[1]))
		return start;
	return strstr(from, "##[");
}

static void append_escaped(GString *out, const char *text, const char *also)
{
	const char *whole = text;
	const char *mark = find_command_mark(whole, text);
	while (*text) {
		gunichar c = g_utf8_get_char_validated(text, -1);
		bool is_valid = g_unichar_validate(c);
		const char *next = is_valid ? g_utf8_next_char(text) : text + 1;
		bool is_mark = text == mark;
		if (is_mark)
			mark = find_command_mark(whole, next);
		if (c == '\n' || c == '\t')
			g_string_append(out, c == '\n' ? "\\n" : "\\t");
		else if (!is_valid || is_unruly(c) || is_mark)
			for (; text < next; text++)
				g_string_append_printf(out, "\\%03o", (unsigned char)*text);
		else if (c < 0x80 && strchr(also, (int)c))
			g_string_append_c(g_string_append_c(out, '\\'), (char)c);
		else
			g_string_append_len(out, text, next - text);
		text = next;
	}
}

static bool is_plain_ascii(const char *text)
{
	while (*text >= ' ' && *text <= '~')
		text++;
	return !*text;
}

char *display_text(const char *text)
{
	if (is_plain_ascii(text) && !find_command_mark(text, text))
		return g_strdup(text);
	GString *out = g_string_new(NULL);
	append_escaped(out, text, "");
	return g_string_free(out, FALSE);
}

char *display_printf(const char *format, ...)
{
	va_list values;
	va_start(values, format);
	g_autofree char *text = g_strdup_vprintf(format, values);
	va_end(values);
	return display_text(text);
}

char *display_quoted(const char *path)
{
	g_autofree char *shown = display_text(path);
	if (strcmp(shown, path) == 0 && !strpbrk(path, "\"\\"))
		return g_steal_pointer(&shown);
	GString *out = g_string_new("\"");
	append_escaped(out, path, "\"\\");
	return g_string_free(g_string_append_c(out, '"'), FALSE);
}

void display_append_document(GString *out, Span text)
{
	for (const char *at = text.data, *end = at + text.length; at < end;
	     at = g_utf8_next_char(at)) {
		gunichar c = g_utf8_get_char(at);
		bool is_layout =
			c == '\n' || c == '\t' || (c == '\r' && at + 1 < end && at[1] == '\n');
		if (g_unichar_iscntrl(c) && !is_layout)
			g_string_append_printf(out, "\\u%04x", c); /* which keeps JSON valid too */
		else
			g_string_append_unichar(out, c);
	}
}

void display_append_json(GString *out, Span json)
{
	const char *end = json.data + json.length, *copied = json.data;
	for (const char *at = json.data; (at = strpbrk(at, "#\x7f\xc2\xe2")) && at < end; at++) {
		gunichar c = g_utf8_get_char_validated(at, end - at);
		if (!is_unruly(c) && !g_str_has_prefix(at, "##["))
			continue;
		g_string_append_printf(g_string_append_len(out, copied, at - copied), "\\u%04x", c);
		copied = g_utf8_next_char(at);
	}
	g_string_append_len(out, copied, end - copied);
}

Phrase display_number(size_t number)
{
	Phrase phrase = number < 1000 ? (Phrase){ "" } : display_number(number / 1000);
	size_t length = strlen(phrase.text);
	g_snprintf(phrase.text + length, sizeof(phrase.text) - length, length ? ",%03zu" : "%zu",
		   number % 1000);
	return phrase;
}

Phrase display_count(size_t number, const char *noun)
{
	Phrase phrase = display_number(number);
	size_t length = strlen(phrase.text);
	g_snprintf(phrase.text + length, sizeof(phrase.text) - length, " %s%s", noun,
		   number == 1 ? "" : "s");
	return phrase;
}

void display_append_styled(GString *out, Screen screen, const char *style, const char *text)
{
	if (screen.colour)
		g_string_append_printf(out, "%s%s" STYLE_PLAIN, style, text);
	else
		g_string_append(out, text);
}

static void append_blocks(GString *out, Screen screen, const char *style, const char *block,
			  size_t count)
{
	g_autoptr(GString) blocks = g_string_new(NULL);
	while (count-- > 0)
		g_string_append(blocks, block);
	if (blocks->len)
		display_append_styled(out, screen, style, blocks->str);
}

size_t display_append_bar(GString *out, Screen screen, Bar bar, size_t columns)
{
	if (bar.most == 0)
		return 0;
	size_t whole = ((bar.launch + bar.access) * columns + bar.most - 1) / bar.most;
	size_t at_launch = bar.access ? bar.launch * columns / bar.most : whole;
	append_blocks(out, screen, STYLE_BLUE, "█", at_launch);
	append_blocks(out, screen, STYLE_GREEN, "▒", whole - at_launch);
	return whole;
}
