/* Finds the imports in Markdown, and what only looks like one. */
#pragma once

#include "../offset_map.h"
#include "ctxfs/syntax/markdown.h"
#include "markdown_tree.h"

/* An empty array that frees the Mentions put in it. */
GPtrArray *mentions_new(void);

/*
 * Adds each path once. `map` leads from the tree's source to the file, in which it starts on
 * `first_line`. Fails only past ctxfs's limits.
 */
bool mentions_collect(GPtrArray *mentions, const MarkdownTree *tree, const OffsetMap *map,
		      int first_line, GError **error);
