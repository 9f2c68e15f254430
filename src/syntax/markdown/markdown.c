#include "ctxfs/syntax/markdown.h"

#include "../offset_map.h"
#include "markdown_passages.h"
#include "markdown_tree.h"
#include "mentions.h"

#include <string.h>

#define USUAL_LINE_BYTES 256

/* A part of the text that was kept, between two comments. */
typedef struct {
	size_t offset;    /* in the text */
	int lines_before; /* in the body */
} Piece;

/* `body` with a line feed for each CRLF and CR. `map` gets the way back to the file. */
static GBytes *normalize_line_ends(GBytes *body, size_t offset, OffsetMap *map)
{
	Span text = text_span(body);
	offset_map_mark(map, 0, offset);
	if (!memchr(text.data, '\r', text.length))
		return g_bytes_ref(body);

	GString *normal = g_string_sized_new(text.length);
	for (size_t i = 0; i < text.length; i++) {
		if (text.data[i] != '\r')
			g_string_append_c(normal, text.data[i]);
		else if (i + 1 == text.length || text.data[i + 1] != '\n')
			g_string_append_c(normal, '\n');
		if (text.data[i] == '\n')
			offset_map_mark(map, normal->len, offset + i + 1);
	}
	return g_string_free_to_bytes(normal);
}

/* The client's block takes in the line feeds after it. */
static Span with_line_feeds(Span block, Span source)
{
	const char *end = source.data + source.length;
	while (block.data + block.length < end && block.data[block.length] == '\n')
		block.length++;
	return block;
}

/* Appends `kept`, a part of the source, to `text`, and notes in `pieces` where it comes from. */
static void append_piece(const MarkdownTree *tree, Span kept, GString *text, GArray *pieces)
{
	Piece piece = { text->len, markdown_tree_line_at(tree, kept.data) - 1 };
	g_array_append_val(pieces, piece);
	g_string_append_len(text, kept.data, (gssize)kept.length);
}

/* Appends `block` without its comments, unless only white space is left. */
static void append_uncommented(const MarkdownTree *tree, Span block, GString *text, GArray *pieces)
{
	size_t start = text->len;
	guint pieces_before = pieces->len;
	for (Span kept; markdown_next_uncommented(&block, &kept);)
		append_piece(tree, kept, text, pieces);
	if (text_trim((Span){ text->str + start, text->len - start }).length)
		return;
	g_string_truncate(text, start);
	g_array_set_size(pieces, pieces_before);
}

/* The source without its top-level comments, or NULL if it has none. Else sets `pieces`. */
static GBytes *remove_comments(const MarkdownTree *tree, GArray **pieces)
{
	g_autoptr(GString) text = NULL;
	Span rest = tree->source;
	for (cmark_node *node = cmark_node_first_child(tree->root); node;
	     node = cmark_node_next(node)) {
		if (!markdown_tree_is_comment(node))
			continue;
		if (!text) {
			text = g_string_sized_new(rest.length);
			*pieces = g_array_new(FALSE, FALSE, sizeof(Piece));
		}
		Span block = with_line_feeds(markdown_tree_lines(tree, node), tree->source);
		append_piece(tree, (Span){ rest.data, block.data - rest.data }, text, *pieces);
		append_uncommented(tree, block, text, *pieces);
		rest = text_skip(rest, block.data + block.length - rest.data);
	}
	if (!text)
		return NULL;
	append_piece(tree, rest, text, *pieces);
	return g_string_free_to_bytes(g_steal_pointer(&text));
}

Markdown *markdown_parse_at(GBytes *body, size_t offset, int first_line, GError **error)
{
	g_autoptr(Markdown) markdown = g_new0(Markdown, 1);
	markdown->mentions = mentions_new();
	if (markdown_may_matter(text_span(body))) {
		g_autoptr(OffsetMap) map = offset_map_new(NULL);
		g_autoptr(GBytes) source = normalize_line_ends(body, offset, map);
		g_autoptr(MarkdownTree) tree = markdown_tree_new(text_span(source), error);
		if (!tree || !mentions_collect(markdown->mentions, tree, map, first_line, error))
			return NULL;
		markdown->text = remove_comments(tree, &markdown->pieces);
	}
	if (!markdown->text)
		markdown->text = g_bytes_ref(body);
	return g_steal_pointer(&markdown);
}

Markdown *markdown_parse(GBytes *body, int first_line, GError **error)
{
	return markdown_parse_at(body, 0, first_line, error);
}

static void add_comment_lines(GPtrArray *comments, Span block)
{
	for (Span line; text_next_line(&block, &line);) {
		line = text_trim(line);
		if (!text_starts_with(line, "<!--"))
			continue;
		Span inside = text_skip(line, strlen("<!--"));
		const char *end = text_find(inside, "-->");
		if (!end || end + strlen("-->") != line.data + line.length)
			continue;
		inside = text_trim((Span){ inside.data, end - inside.data });
		g_ptr_array_add(comments, g_strndup(inside.data, inside.length));
	}
}

GPtrArray *markdown_find_comment_lines(Span body)
{
	GPtrArray *comments = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GBytes) bytes = g_bytes_new_static(body.data, body.length);
	g_autoptr(OffsetMap) map = offset_map_new(NULL);
	g_autoptr(GBytes) source = normalize_line_ends(bytes, 0, map);
	g_autoptr(MarkdownTree) tree = markdown_tree_new(text_span(source), NULL);
	if (!tree)
		return comments;
	cmark_iter *walk = cmark_iter_new(tree->root);
	while (cmark_iter_next(walk) != CMARK_EVENT_DONE) {
		cmark_node *node = cmark_iter_get_node(walk);
		cmark_node_type type = cmark_node_get_type(node);
		bool is_start = cmark_iter_get_event_type(walk) == CMARK_EVENT_ENTER;
		if (is_start && (type == CMARK_NODE_HTML_BLOCK || type == CMARK_NODE_PARAGRAPH))
			add_comment_lines(comments, markdown_tree_lines(tree, node));
	}
	cmark_iter_free(walk);
	return comments;
}

bool markdown_next_line(Span *rest, Span *line)
{
	if (rest->length == 0)
		return false;
	/* A little at a time, since a text may have only one of the two kinds of line end. */
	size_t length = 0;
	for (const char *end = NULL; !end && length < rest->length;) {
		const char *start = rest->data + length;
		size_t size = MIN(rest->length - length, USUAL_LINE_BYTES);
		const char *feed = memchr(start, '\n', size);
		end = memchr(start, '\r', feed ? (size_t)(feed - start) : size);
		end = end ? end : feed;
		length += end ? (size_t)(end - start) : size;
	}
	*line = (Span){ rest->data, length };
	*rest = text_skip(*rest, length);
	*rest = text_skip(*rest, text_starts_with(*rest, "\r\n") ? 2 : MIN(rest->length, 1));
	return true;
}

GArray *markdown_file_lines(const Markdown *markdown, int first_line)
{
	GArray *numbers = g_array_new(FALSE, FALSE, sizeof(int));
	Span text = text_span(markdown->text);
	const Piece *next = markdown->pieces ? (const Piece *)markdown->pieces->data : NULL;
	guint left = next ? markdown->pieces->len : 0;
	int number = first_line;
	for (Span rest = text, line; markdown_next_line(&rest, &line); number++) {
		size_t first_word = text_trim_start(line).data - text.data;
		size_t end = line.data + line.length - text.data;
		for (; left && next->offset <= first_word; left--, next++)
			number = first_line + next->lines_before;
		g_array_append_val(numbers, number);
		for (; left && next->offset <= end; left--, next++)
			number = first_line + next->lines_before;
	}
	return numbers;
}

void markdown_free(Markdown *markdown)
{
	if (!markdown)
		return;
	g_clear_pointer(&markdown->text, g_bytes_unref);
	g_ptr_array_unref(markdown->mentions);
	g_clear_pointer(&markdown->pieces, g_array_unref);
	g_free(markdown);
}
