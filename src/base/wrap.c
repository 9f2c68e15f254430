#include "ctxfs/base/wrap.h"

#include <string.h>

#define MAX_LABEL_COLUMNS 10 /* as in "decided: " */
#define MIN_INDENT 4         /* with less, a line would end a code block in Markdown */

size_t wrap_width(Span text)
{
	size_t width = 0;
	const char *end = text.data + text.length;
	for (const char *at = text.data; at < end; at = g_utf8_next_char(at)) {
		if (*at == '\033')
			while (at + 1 < end && *at != 'm')
				at++;
		else
			width += text_columns_at(at);
	}
	return width;
}

void wrap_pad(GString *out, char c, size_t count)
{
	g_string_set_size(out, out->len + count);
	memset(out->str + out->len - count, c, count);
}

/* At the start of a line, some words open a Markdown block, and "::" opens a CI command. */
static bool may_start_line(const char *word)
{
	size_t length = strcspn(word, " ");
	size_t digits = strspn(word, "0123456789");
	if (strspn(word, "#-+*=_") >= length ||
	    (digits == 1 && length == 2 && *word == '1' && text_is_one_of(word[1], ".)")))
		return false;
	return !text_is_one_of(*word, "<>") && !g_str_has_prefix(word, "::") &&
	       !g_str_has_prefix(word, "```") && !g_str_has_prefix(word, "~~~") &&
	       !text_is_space(g_utf8_get_char(word));
}

/* The first word of `text`, and those after it that must stay on its line. */
static Span first_words(const char *text)
{
	const char *end = text + strcspn(text, " ");
	for (const char *next; *(next = end + strspn(end, " ")) && !may_start_line(next);)
		end = next + strcspn(next, " ");
	return (Span){ text, end - text };
}

static size_t last_line_width(const GString *out)
{
	Span text = { out->str, out->len };
	const char *feed = text_find_last(text, '\n');
	return wrap_width(text_skip(text, feed ? feed + 1 - out->str : 0));
}

/* A long word gives up some of its indentation, if it fits then. */
static size_t indent_for(size_t width, size_t columns, size_t indent)
{
	return width + MIN_INDENT <= columns ? MIN(indent, columns - width) : indent;
}

void wrap_append(GString *out, size_t columns, size_t indent, const char *text)
{
	size_t column = last_line_width(out);
	if (columns == 0 || column + strlen(text) <= columns) {
		g_string_append(out, text);
		return;
	}
	while (*text) {
		size_t spaces = strspn(text, " ");
		Span words = first_words(text + spaces);
		size_t width = wrap_width(words);
		if (spaces && column > indent && column + spaces + width > columns &&
		    may_start_line(words.data)) {
			g_string_append_c(out, '\n');
			column = 0;
			spaces = indent_for(width, columns, indent);
		}
		wrap_pad(out, ' ', spaces);
		g_string_append_len(out, words.data, (gssize)words.length);
		column += spaces + width;
		text = words.data + words.length;
	}
}

static size_t hanging_indent(const char *line)
{
	size_t indent = strspn(line, " ");
	const char *text = line + indent;
	if (g_str_has_prefix(text, "- "))
		return indent + 2;
	size_t word = strcspn(text, " ");
	size_t spaces = strspn(text + word, " ");
	size_t label = wrap_width((Span){ text, word }) + spaces;
	bool is_label = spaces > 1 || (word > 0 && text[word - 1] == ':');
	if (indent == 0)
		return is_label ? 4 : 0;
	return indent + (is_label && label <= MAX_LABEL_COLUMNS ? label : 2);
}

void wrap_lines(GString *out, size_t start, size_t columns)
{
	if (columns == 0)
		return;
	g_autofree char *text = g_strdup(out->str + start);
	g_string_truncate(out, start);
	for (char *rest = text; rest;) {
		const char *line = strsep(&rest, "\n");
		wrap_append(out, columns, hanging_indent(line), line);
		g_string_append(out, rest ? "\n" : "");
	}
}

Span wrap_take(Span *rest, size_t columns)
{
	const char *end = rest->data + rest->length;
	const char *at = rest->data;
	const char *space = NULL;
	const char *slash = NULL;
	for (size_t width = 0; at < end; at = g_utf8_next_char(at)) {
		if (*at == ' ' && at > rest->data)
			space = at;
		width += text_columns_at(at);
		if (width > columns && at > rest->data)
			break;
		if (*at == '/')
			slash = at + 1;
	}
	if (at < end && (space || slash))
		at = space ? space : slash;
	Span taken = { rest->data, at - rest->data };
	*rest = text_skip(*rest, taken.length + (at == space));
	return taken;
}
