/*
 * A text and cmark's tree of it. cmark decodes text and has no reliable inline positions, so it is
 * given a copy in which each @ carries its own offset; that leads from a node back to the source.
 */
#pragma once

#include "ctxfs/base/text.h"

#include <cmark.h>

/* A parsed text. */
typedef struct {
	Span source;    /* with only line feeds for line ends */
	GArray *starts; /* of const char *: where each line starts, and last the end */
	cmark_node *root;
} MarkdownTree;

/*
 * Parses `source`, which must outlive the result. Blocks that have no @ and no comment may be
 * missing from the tree. Fails only past ctxfs's limits.
 */
MarkdownTree *markdown_tree_new(Span source, GError **error);

/* Frees `tree`, but not its source. */
void markdown_tree_free(MarkdownTree *tree);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MarkdownTree, markdown_tree_free)

/* The line, from 1, that holds `position`. */
int markdown_tree_line_at(const MarkdownTree *tree, const char *position);

/* The whole source lines of a paragraph, a heading or an HTML block. */
Span markdown_tree_lines(const MarkdownTree *tree, cmark_node *block);

/* Whether `node` is an HTML block that starts with a comment, and closes it. */
bool markdown_tree_is_comment(cmark_node *node);

/* An @ in a text node. */
typedef struct {
	const char *sign; /* in the source */
	size_t room;      /* bytes from there to the end of the node, if no escape comes first */
	bool starts_node;
} MarkdownSign;

/* Replaces the contents of `signs`, an array of MarkdownSign, with those of a text node. */
void markdown_tree_signs(const MarkdownTree *tree, cmark_node *text, GArray *signs);

/*
 * Moves what stands before the first whole comment of `rest` to `piece`, and drops the comment.
 * Returns false once the piece after the last comment has been taken.
 */
bool markdown_next_uncommented(Span *rest, Span *piece);
