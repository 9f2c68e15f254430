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

/* Outside lists, only an unindented comment or lower-case tag ends a paragraph for the client. */
static bool continues_paragraph(cmark_node *html)
{
	cmark_node *previous = cmark_node_previous(html);
	if (cmark_node_get_type(previous) != CMARK_NODE_PARAGRAPH ||
	    cmark_node_get_end_line(previous) + 1 != cmark_node_get_start_line(html) ||
	    cmark_node_get_type(cmark_node_parent(html)) == CMARK_NODE_ITEM)
		return false;
	const char *text = cmark_node_get_literal(html);
	return !g_str_has_prefix(text, "<!--") &&
	       !(text[0] == '<' && g_ascii_islower(text[text[1] == '/' ? 2 : 1]));
}

static bool is_lone_tag(Span html)
{
	return tag_name_end(html) &&
	       memchr(html.data, '>', html.length) == html.data + html.length - 1;
}

char *markdown_dialect_correction(cmark_node *block, Span line, int index)
{
	Span html = html_of(line);
	if (!html.length)
		return NULL;
	int column = html.data - line.data;

	if (cmark_node_get_type(block) == CMARK_NODE_HTML_BLOCK)
		return (index == 0 || column > 0) && continues_paragraph(block)
			       ? g_strdup(CODE_INDENT)
			       : NULL;

	/* In a list item any tag on a line of its own starts a block, as <div> does for cmark. */
	if (index == 0 || !is_lone_tag(html) ||
	    cmark_node_get_type(cmark_node_parent(block)) != CMARK_NODE_ITEM)
		return NULL;
	/* A closing tag stays in the item even if it is not indented. */
	int missing = html.data[1] == '/' ? cmark_node_get_start_column(block) - 1 - column : 0;
	return g_strdup_printf("%*s<div ", MAX(missing, 0), "");
}
