/*
 * Finds what may be an import. The client goes line by line and knows of Markdown only fences and
 * backticks, each in a way of its own, so a Markdown parser would give other answers.
 */
#pragma once

#include "ctxfs/syntax/markdown.h"

/*
 * A new array with a Mention for each @path in `text`, in their order. One may start inside
 * another, and counts only if that other names no file. NULL, with `error` set, past ctxfs's limit.
 */
GArray *copilot_find_mentions(Span text, GError **error);
