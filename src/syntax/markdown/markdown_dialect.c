#include "markdown_dialect.h"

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

void markdown_dialect_append(GString *copy, Span line, size_t offset)
{
	/* cmark would skip a byte order mark; to the client it is text. */
	if (offset == 0 && text_skip_bom(line).length < line.length)
		g_string_append_c(copy, 'x');

	size_t name_end = 0;
	for (size_t i = 0; i < line.length; i++) {
		char c = line.data[i];
		if (c == '<')
			name_end = i + tag_name_end(text_skip(line, i));
		if (c == '@')
			g_string_append_printf(copy, "@%zu@", offset + i);
		else if (c == '&')
			g_string_append(copy, "&amp;"); /* the client decodes no entity */
		else if (c == '_' && i < name_end)
			g_string_append_c(copy, '-'); /* <my_rules> is a tag to the client */
		else
			g_string_append_c(copy, c);
	}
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
	return g_str_has_prefix(html, "<!--") ||
	       (html[0] == '<' && g_ascii_islower(html[html[1] == '/' ? 2 : 1]));
}

char *markdown_dialect_correct_html(cmark_node *block, Span line, bool is_first)
{
	Span html = html_of(line);
	if (!html.length || ends_paragraph(cmark_node_get_literal(block)))
		return NULL;
	/* That much indentation starts no block below a paragraph. */
	return is_first || html.data > line.data ? g_strdup(CODE_INDENT) : NULL;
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
