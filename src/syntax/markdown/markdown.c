#include "ctxfs/syntax/markdown.h"

#include "../offset_map.h"
#include "markdown_tree.h"
#include "mentions.h"

#include <string.h>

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

/* Appends `block` without its comments, unless only white space is left. */
static void append_uncommented(GString *text, Span block)
{
	size_t start = text->len;
	for (Span piece; markdown_next_uncommented(&block, &piece);)
		g_string_append_len(text, piece.data, piece.length);
	if (!text_trim((Span){ text->str + start, text->len - start }).length)
		g_string_truncate(text, start);
}

/* The source without its top-level comments, or NULL if it has none. */
static GBytes *remove_comments(const MarkdownTree *tree)
{
	g_autoptr(GString) text = NULL;
	Span rest = tree->source;
	for (cmark_node *node = cmark_node_first_child(tree->root); node;
	     node = cmark_node_next(node)) {
		if (!markdown_tree_is_comment(node))
			continue;
		if (!text)
			text = g_string_sized_new(rest.length);
		Span block = with_line_feeds(markdown_tree_lines(tree, node), tree->source);
		g_string_append_len(text, rest.data, block.data - rest.data);
		append_uncommented(text, block);
		rest = text_skip(rest, block.data + block.length - rest.data);
	}
	if (!text)
		return NULL;
	g_string_append_len(text, rest.data, rest.length);
	return g_string_free_to_bytes(g_steal_pointer(&text));
}

Markdown *markdown_parse_at(GBytes *body, size_t offset, int first_line, GError **error)
{
	g_autoptr(Markdown) markdown = g_new0(Markdown, 1);
	markdown->mentions = mentions_new();
	if (text_find(text_span(body), "<!--") || mentions_possible(text_span(body))) {
		g_autoptr(OffsetMap) map = offset_map_new(NULL);
		g_autoptr(GBytes) source = normalize_line_ends(body, offset, map);
		g_autoptr(MarkdownTree) tree = markdown_tree_new(text_span(source), error);
		if (!tree || !mentions_collect(markdown->mentions, tree, map, first_line, error))
			return NULL;
		markdown->text = remove_comments(tree);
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

void markdown_free(Markdown *markdown)
{
	if (!markdown)
		return;
	g_clear_pointer(&markdown->text, g_bytes_unref);
	g_ptr_array_unref(markdown->mentions);
	g_free(markdown);
}
