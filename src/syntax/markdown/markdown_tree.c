#include "markdown_tree.h"

#include "markdown_dialect.h"
#include "markdown_inlines.h"
#include "markdown_limits.h"
#include "markdown_passages.h"

#include <stdlib.h>
#include <string.h>

#define COMMENT_OPEN "<!--"
#define COMMENT_CLOSE "-->"

static GArray *index_lines(Span source)
{
	GArray *starts = g_array_new(FALSE, FALSE, sizeof(const char *));
	Span line;
	do
		g_array_append_val(starts, source.data);
	while (text_next_line(&source, &line));
	return starts;
}

/* Where line `number` starts, or the source ends. */
static const char *line_start(const MarkdownTree *tree, size_t number)
{
	return g_array_index(tree->starts, const char *, MIN(number, tree->starts->len) - 1);
}

/*
 * Sets the root from the `passages` of `text`, which is the source or a respelling of it.
 * `corrections` maps line numbers to the corrections of markdown_dialect.h.
 */
static void parse(MarkdownTree *tree, const char *text, const GArray *passages,
		  GHashTable *corrections)
{
	g_autoptr(GString) copy = g_string_new(NULL);
	int number = 1;
	for (guint i = 0; i < passages->len; i++) {
		const Passage *passage = &g_array_index(passages, Passage, i);
		for (; number < passage->first_line; number++)
			g_string_append_c(copy, '\n');
		Span rest = { text + passage->offset, passage->length };
		for (Span line; text_next_line(&rest, &line); number++) {
			size_t start = copy->len;
			markdown_dialect_append(copy, line, line.data - text);
			const char *correction =
				g_hash_table_lookup(corrections, GINT_TO_POINTER(number));
			if (correction)
				g_string_insert(copy, start + strcspn(copy->str + start, "<"),
						correction);
			g_string_append_c(copy, '\n');
		}
	}
	g_clear_pointer(&tree->root, cmark_node_free);
	tree->root = cmark_parse_document(copy->str, copy->len, CMARK_OPT_DEFAULT);
}

/* Keeps `correction`, which may be NULL, for line `number`. Returns whether there was one. */
static bool keep(GHashTable *corrections, int number, char *correction)
{
	if (correction)
		g_hash_table_insert(corrections, GINT_TO_POINTER(number), correction);
	return correction != NULL;
}

/* Returns the last line of `block` if it turns out to continue the paragraph above, else 0. */
static int correct_html(const MarkdownTree *tree, cmark_node *block, GHashTable *corrections)
{
	int first = cmark_node_get_start_line(block);
	int number = first;
	for (Span rest = markdown_tree_lines(tree, block), line; text_next_line(&rest, &line);
	     number++) {
		char *correction = markdown_dialect_correct_html(block, line, number == first);
		if (!keep(corrections, number, correction) && number == first)
			return 0;
	}
	return number - 1;
}

static void correct_item(const MarkdownTree *tree, cmark_node *paragraph, GHashTable *corrections)
{
	int number = cmark_node_get_start_line(paragraph);
	Span rest = markdown_tree_lines(tree, paragraph);
	Span line;
	text_next_line(&rest, &line);
	while (text_next_line(&rest, &line)) {
		if (keep(corrections, ++number, markdown_dialect_correct_item(paragraph, line)))
			return;
	}
}

static void find_corrections(const MarkdownTree *tree, cmark_node *parent, GHashTable *corrections)
{
	bool in_item = cmark_node_get_type(parent) == CMARK_NODE_ITEM;
	int prose_end = 0; /* the last line of the latest paragraph */
	for (cmark_node *block = cmark_node_first_child(parent); block;
	     block = cmark_node_next(block)) {
		cmark_node_type type = cmark_node_get_type(block);
		if (type == CMARK_NODE_PARAGRAPH && in_item)
			correct_item(tree, block, corrections);
		else if (type == CMARK_NODE_PARAGRAPH)
			prose_end = cmark_node_get_end_line(block);
		else if (type == CMARK_NODE_HTML_BLOCK && prose_end &&
			 cmark_node_get_start_line(block) == prose_end + 1)
			prose_end = correct_html(tree, block, corrections);
		else if (type == CMARK_NODE_HTML_BLOCK)
			keep(corrections, cmark_node_get_start_line(block),
			     markdown_dialect_correct_declaration(block));
		else if (type != CMARK_NODE_HEADING)
			find_corrections(tree, block, corrections);
	}
}

/* Only a block with an @ matters. `respelled` stays empty until a block changes. */
static void respell_block(Span source, Span block, GString *respelled)
{
	if (!text_find(block, "@"))
		return;
	g_autoptr(GString) lines = g_string_new_len(block.data, block.length);
	markdown_inlines_respell(lines);
	if (memcmp(lines->str, block.data, block.length) == 0)
		return;
	if (!respelled->len)
		g_string_append_len(respelled, source.data, source.length);
	g_string_overwrite_len(respelled, block.data - source.data, lines->str, lines->len);
}

static void respell_blocks(const MarkdownTree *tree, cmark_node *parent, GString *respelled)
{
	for (cmark_node *block = cmark_node_first_child(parent); block;
	     block = cmark_node_next(block)) {
		cmark_node_type type = cmark_node_get_type(block);
		if (type == CMARK_NODE_PARAGRAPH || type == CMARK_NODE_HEADING)
			respell_block(tree->source, markdown_tree_lines(tree, block), respelled);
		else
			respell_blocks(tree, block, respelled);
	}
}

MarkdownTree *markdown_tree_new(Span source, GError **error)
{
	if (!markdown_within_limits(source, error))
		return NULL;
	MarkdownTree *tree = g_new0(MarkdownTree, 1);
	tree->source = source;
	tree->starts = index_lines(source);

	g_autoptr(GArray) passages = markdown_find_passages(source);
	g_autoptr(GHashTable) corrections = g_hash_table_new_full(NULL, NULL, NULL, g_free);
	parse(tree, source.data, passages, corrections);
	find_corrections(tree, tree->root, corrections);
	if (g_hash_table_size(corrections))
		parse(tree, source.data, passages, corrections);

	g_autoptr(GString) respelled = g_string_new(NULL);
	respell_blocks(tree, tree->root, respelled);
	if (respelled->len)
		parse(tree, respelled->str, passages, corrections);
	return tree;
}

void markdown_tree_free(MarkdownTree *tree)
{
	cmark_node_free(tree->root);
	g_array_unref(tree->starts);
	g_free(tree);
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
	size_t after = (size_t)cmark_node_get_end_line(block) + 1;
	/* cmark may end an HTML block a line early, and an underlined heading a line late. */
	if (cmark_node_get_type(block) == CMARK_NODE_HTML_BLOCK)
		after = first + text_count_lines(text_of(cmark_node_get_literal(block)));
	else if (cmark_node_get_type(block) == CMARK_NODE_HEADING)
		after = MAX(first + 1, after - 1);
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
	size_t marks = 0; /* the bytes that offsets have added so far */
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
