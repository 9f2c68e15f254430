#include "markdown_dialect.h"

#include "ctxfs/base/word_list.h"

#include <string.h>

#define CODE_INDENT "    "

/* The length of "<name" or "</name" if `text` starts with a tag, else 0. */
static size_t tag_name_end(Span text)
{
	size_t at = text_starts_with(text, "</") ? 2 : 1;
	if (at >= text.length || text.data[0] != '<' || !g_ascii_isalpha(text.data[at]))
		return 0;
	while (at < text.length &&
	       (g_ascii_isalnum(text.data[at]) || text_is_one_of(text.data[at], "_-")))
		at++;
	return at == text.length || text_is_one_of(text.data[at], " \t/>") ? at : 0;
}

/* Gives `name` the letters of `other`, each in the case that it had. */
static void rename_tag(char *name, const char *other)
{
	for (; *other; name++, other++)
		*name = g_ascii_isupper(*name) ? g_ascii_toupper(*other) : *other;
}

/* Respells, in place, the name of a tag, which is the end of the copy so far. */
static void respell_tag(char *name)
{
	/* The first two start a block in the client, and the third does not. cmark's lists vary. */
	if (g_ascii_strcasecmp(name, "search") == 0)
		rename_tag(name, "header");
	else if (g_ascii_strcasecmp(name, "meta") == 0)
		rename_tag(name, "main");
	else if (g_ascii_strcasecmp(name, "source") == 0)
		rename_tag(name, "strong");
	g_strdelimit(name, "_", 'z'); /* <my_rules> is a tag to the client */
}

/* Appends the < that starts `text`, with any name after it. Returns the bytes that it took. */
static size_t append_markup_start(GString *copy, Span text)
{
	size_t start = copy->len;
	size_t length = tag_name_end(text);
	if (length) {
		g_string_append_len(copy, text.data, length);
		respell_tag(copy->str + start + (text.data[1] == '/' ? 2 : 1));
	} else if (text_starts_with(text, "<!")) {
		/* cmark 0.30 knows declarations only in capitals. */
		g_string_append(copy, "<!");
		for (length = 2; length < text.length && g_ascii_isalpha(text.data[length]);
		     length++)
			g_string_append_c(copy, g_ascii_toupper(text.data[length]));
	} else {
		g_string_append_c(copy, '<');
	}
	return copy->len - start;
}

/* Whether `line` is an unindented code fence with a tab after it, which closes no block. */
static bool is_fence_with_tab(Span line)
{
	size_t length = 0;
	while (length < line.length && (line.data[length] == '`' || line.data[length] == '~'))
		length++;
	Span rest = text_skip(line, length);
	return length >= strlen("```") && !text_trim(rest).length && text_find(rest, "\t");
}

void markdown_dialect_append(GString *copy, Span line, size_t offset)
{
	/* cmark would skip a byte order mark; to the client it is text. */
	if (offset == 0 && text_skip_bom(line).length < line.length)
		g_string_append_c(copy, 'x');

	size_t copied = 0;
	for (size_t i = 0; i < line.length; i++) {
		char c = line.data[i];
		if (c != '<' && c != '@' && c != '&')
			continue;
		g_string_append_len(copy, line.data + copied, i - copied);
		if (c == '<')
			i += append_markup_start(copy, text_skip(line, i)) - 1;
		else if (c == '@')
			g_string_append_printf(copy, "@%zu@", offset + i);
		else
			g_string_append(copy, "&amp;"); /* the client decodes no entity */
		copied = i + 1;
	}
	g_string_append_len(copy, line.data + copied, line.length - copied);
	if (is_fence_with_tab(line))
		g_string_append_c(copy, 'x');
}

/* `line` from its first < on, if only indentation and quote marks stand before that. */
static Span html_of(Span line)
{
	while (line.length && text_is_one_of(line.data[0], " \t>"))
		line = text_skip(line, 1);
	return text_starts_with(line, "<") ? text_trim(line) : (Span){ line.data, 0 };
}

/* Only an unindented comment or lower-case tag ends a paragraph for the client. */
static bool ends_paragraph(const char *html)
{
	if (html[0] != '<')
		return false;
	const char *name = html + (html[1] == '/' ? 2 : 1);
	size_t length = strspn(name, "abcdefghijklmnopqrstuvwxyz123456");
	g_autofree char *tag = g_strndup(name, length);
	return g_str_has_prefix(name, "!--") || word_list_has("pre script style textarea", tag) ||
	       (length && text_is_one_of(name[length], " \n/>"));
}

char *markdown_dialect_correct_html(cmark_node *block, Span line, bool is_first)
{
	Span html = html_of(line);
	if (!html.length || ends_paragraph(cmark_node_get_literal(block)))
		return NULL;
	/* That much indentation starts no block below a paragraph. */
	return is_first || html.data > line.data ? g_strdup(CODE_INDENT) : NULL;
}

/* What ends the declaration, CDATA or <? that starts `html`. NULL for other HTML. */
static const char *closer_of(Span html)
{
	if (text_starts_with(html, "<?"))
		return "?>";
	if (text_starts_with(html, "<!["))
		return "]]>";
	return text_starts_with(html, "<!") && !text_starts_with(html, "<!--") ? ">" : NULL;
}

char *markdown_dialect_correct_declaration(cmark_node *block)
{
	Span html = text_trim(text_of(cmark_node_get_literal(block)));
	const char *closer = closer_of(html);
	const char *close = closer && !text_find(html, "\n") ? text_find(html, closer) : NULL;
	/* A word before it makes the line a paragraph. */
	return close && strchr(close, '@') ? g_strdup("x") : NULL;
}

/* In a list item any tag on a line of its own starts a block, as <div> does for cmark. */
char *markdown_dialect_correct_item(cmark_node *paragraph, Span line)
{
	Span html = html_of(line);
	if (!tag_name_end(html) || text_find(html, ">") != html.data + html.length - 1)
		return NULL;
	/* A closing tag stays in the item even if it is not indented. */
	int missing = cmark_node_get_start_column(paragraph) - 1 - (int)(html.data - line.data);
	return g_strdup_printf("%*s<div ", html.data[1] == '/' ? MAX(missing, 0) : 0, "");
}
