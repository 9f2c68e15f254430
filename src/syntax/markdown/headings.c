#include "ctxfs/syntax/headings.h"

#include "ctxfs/syntax/markdown.h"
#include "markdown_limits.h"

#include <cmark.h>

/* `text` with a line feed after each line, which is what the limits are counted by. */
static GString *with_plain_line_ends(Span text, GArray *lines)
{
	GString *plain = g_string_sized_new(text.length + 1);
	for (Span line; markdown_next_line(&text, &line);) {
		g_array_append_val(lines, line);
		g_string_append_c(g_string_append_len(plain, line.data, (gssize)line.length), '\n');
	}
	return plain;
}

static bool is_underline(Span line)
{
	return line.length &&
	       MAX(text_count_leading(line, "="), text_count_leading(line, "-")) == line.length;
}

/* The title of `## Title ##`; its data is NULL if `line` is not of that form. */
static Span title_between_marks(Span line)
{
	size_t marks = text_count_leading(line, "#");
	if (marks == 0 || marks > 6 || (marks < line.length && !g_ascii_isspace(line.data[marks])))
		return (Span){ 0 };
	Span title = text_skip(line, marks);
	size_t end = title.length;
	while (end && title.data[end - 1] == '#')
		end--;
	if (end && g_ascii_isspace(title.data[end - 1]))
		title.length = end;
	return text_trim(title);
}

/* It is taken from the source, since cmark's own text has lost its markup. */
static char *title_at(const GArray *lines, guint index)
{
	GString *title = g_string_new(NULL);
	for (guint i = index; i < lines->len; i++) {
		Span line = text_trim(text_skip_bom(g_array_index(lines, Span, i)));
		Span marked = i == index ? title_between_marks(line) : (Span){ 0 };
		if (marked.data)
			g_string_append_len(title, marked.data, (gssize)marked.length);
		if (marked.data || (i > index && is_underline(line)))
			break;
		g_string_append(title, i > index ? " " : "");
		g_string_append_len(title, line.data, (gssize)line.length);
	}
	return g_string_free(title, FALSE);
}

static void heading_clear(void *data)
{
	g_free(((Heading *)data)->title);
}

GArray *headings_find(Span text, GError **error)
{
	g_autoptr(GArray) lines = g_array_new(FALSE, FALSE, sizeof(Span));
	g_autoptr(GString) plain = with_plain_line_ends(text, lines);
	if (!markdown_within_limits(text_skip_bom((Span){ plain->str, plain->len }), error))
		return NULL;

	GArray *headings = g_array_new(FALSE, FALSE, sizeof(Heading));
	g_array_set_clear_func(headings, heading_clear);
	cmark_node *root = cmark_parse_document(plain->str, plain->len, CMARK_OPT_DEFAULT);
	for (cmark_node *node = cmark_node_first_child(root); node; node = cmark_node_next(node)) {
		if (cmark_node_get_type(node) != CMARK_NODE_HEADING)
			continue;
		guint index = cmark_node_get_start_line(node) - 1;
		Heading heading = { title_at(lines, index), cmark_node_get_heading_level(node),
				    g_array_index(lines, Span, index).data, index };
		g_array_append_val(headings, heading);
	}
	cmark_node_free(root);
	return headings;
}
