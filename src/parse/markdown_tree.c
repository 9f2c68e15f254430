#include "markdown_tree.h"

#include "ctxfs/error.h"

#include <stdlib.h>
#include <string.h>

#define COMMENT_OPEN "<!--"
#define COMMENT_CLOSE "-->"

/* cmark's time grows with the depth of lists times the number of lines. */
enum {
	MARKDOWN_MAX_LINES = 250000,
	MARKDOWN_MAX_MARKER_COLUMN = 128,
};

/* The column of the last list or quote marker at the start of `line`, which bounds its depth. */
static size_t last_marker_column(Span line)
{
	size_t column = 0;
	size_t last = 0;
	for (size_t i = 0; i < line.length; i++) {
		char c = line.data[i];
		bool spaced = i + 1 == line.length || text_is_one_of(line.data[i + 1], " \t");
		if (c == '>' || (spaced && text_is_one_of(c, "-+*.)")))
			last = column;
		else if (c != ' ' && c != '\t' && !g_ascii_isdigit(c))
			break;
		column += c == '\t' ? 4 : 1;
	}
	return last;
}

static bool index_lines(MarkdownTree *tree, GError **error)
{
	Span rest = tree->source;
	for (Span line; text_next_line(&rest, &line);) {
		guint start = line.data - tree->source.data;
		g_array_append_val(tree->starts, start);
		if (tree->starts->len > MARKDOWN_MAX_LINES) {
			g_set_error(error, CTXFS_ERROR, CTXFS_ERROR_OVER_LIMIT,
				    "Markdown has over %d lines", MARKDOWN_MAX_LINES);
			return false;
		}
		if (last_marker_column(line) > MARKDOWN_MAX_MARKER_COLUMN) {
			g_set_error(error, CTXFS_ERROR, CTXFS_ERROR_OVER_LIMIT,
				    "Markdown lists or quotes are nested past column %d",
				    MARKDOWN_MAX_MARKER_COLUMN);
			return false;
		}
	}
	guint end = tree->source.length;
	g_array_append_val(tree->starts, end);
	return true;
}

/* The copy for cmark. An @ becomes "@OFFSET@", which is punctuation at both ends as before. */
static GString *mark_up(Span source)
{
	GString *copy = g_string_sized_new(source.length);
	/* cmark would skip a byte order mark; to the client it is text. */
	if (text_skip_bom(source).length < source.length)
		g_string_append_c(copy, 'x');
	for (size_t i = 0; i < source.length; i++) {
		char c = source.data[i];
		if (c == '@')
			g_string_append_printf(copy, "@%zu@", i);
		else if (c == '&')
			g_string_append(copy, "&amp;"); /* the client decodes no entity */
		else
			g_string_append_c(copy, c);
	}
	return copy;
}

MarkdownTree *markdown_tree_new(Span source, GError **error)
{
	g_autoptr(MarkdownTree) tree = g_new0(MarkdownTree, 1);
	tree->source = source;
	tree->starts = g_array_new(FALSE, FALSE, sizeof(guint));
	if (!index_lines(tree, error))
		return NULL;
	g_autoptr(GString) copy = mark_up(source);
	tree->root = cmark_parse_document(copy->str, copy->len, CMARK_OPT_DEFAULT);
	return g_steal_pointer(&tree);
}

void markdown_tree_free(MarkdownTree *tree)
{
	g_clear_pointer(&tree->root, cmark_node_free);
	g_array_unref(tree->starts);
	g_free(tree);
}

/* Where line `number` starts, or the source ends. */
static const char *line_start(const MarkdownTree *tree, size_t number)
{
	return tree->source.data +
	       g_array_index(tree->starts, guint, MIN(number, tree->starts->len) - 1);
}

int markdown_tree_line_at(const MarkdownTree *tree, const char *position)
{
	guint low = 1;
	for (guint high = tree->starts->len; high - low > 1;) {
		guint middle = low + (high - low) / 2;
		if (line_start(tree, middle) <= position)
			low = middle;
		else
			high = middle;
	}
	return (int)low;
}

Span markdown_tree_lines(const MarkdownTree *tree, cmark_node *block)
{
	size_t first = cmark_node_get_start_line(block);
	/* cmark ends an HTML block a line early if its last line closes it. */
	size_t after = cmark_node_get_type(block) == CMARK_NODE_HTML_BLOCK
			       ? first + text_count_lines(text_of(cmark_node_get_literal(block)))
			       : (size_t)cmark_node_get_end_line(block) + 1;
	const char *start = line_start(tree, first);
	return (Span){ start, line_start(tree, MAX(first, after)) - start };
}

bool markdown_tree_is_comment(cmark_node *node)
{
	if (cmark_node_get_type(node) != CMARK_NODE_HTML_BLOCK)
		return false;
	Span html = text_trim_start(text_of(cmark_node_get_literal(node)));
	return text_starts_with(html, COMMENT_OPEN) && text_find(html, COMMENT_CLOSE);
}

void markdown_tree_signs(const MarkdownTree *tree, cmark_node *text, GArray *signs)
{
	g_array_set_size(signs, 0);
	const char *literal = cmark_node_get_literal(text);
	size_t marks = 0; /* the bytes that mark_up() added so far */
	for (const char *at = strchr(literal, '@'); at; at = strchr(at + 1, '@')) {
		char *end = NULL;
		size_t offset = strtoul(at + 1, &end, 10);
		if (*end != '@' || offset >= tree->source.length)
			break;
		/* Until the node's length is known, `room` holds the place in it. */
		MarkdownSign sign = { tree->source.data + offset, at - literal - marks,
				      at == literal };
		g_array_append_val(signs, sign);
		marks += end - at;
		at = end;
	}

	size_t length = signs->len ? strlen(literal) - marks : 0;
	for (guint i = 0; i < signs->len; i++) {
		MarkdownSign *sign = &g_array_index(signs, MarkdownSign, i);
		size_t left = tree->source.data + tree->source.length - sign->sign;
		sign->room = MIN(length - sign->room, left);
	}
}

bool markdown_next_uncommented(Span *rest, Span *piece)
{
	if (!rest->data)
		return false;
	const char *open = text_find(*rest, COMMENT_OPEN);
	const char *close =
		open ? text_find(text_skip(*rest, open - rest->data + strlen(COMMENT_OPEN)),
				 COMMENT_CLOSE)
		     : NULL;
	*piece = (Span){ rest->data, close ? (size_t)(open - rest->data) : rest->length };
	*rest = close ? text_skip(*rest, close - rest->data + strlen(COMMENT_CLOSE))
		      : (Span){ NULL, 0 };
	return true;
}
