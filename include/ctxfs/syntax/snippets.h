/* The code and the link targets in Markdown, each as the very bytes that the author wrote. */
#pragma once

#include "ctxfs/base/text.h"

typedef enum {
	SNIPPET_CODE_SPAN, /* without its backticks, and the spaces next to them */
	SNIPPET_CODE_LINE, /* one line of fenced code */
	SNIPPET_LINK,      /* the target of a link, an image or a link definition */
} SnippetKind;

/* Its spans point into the text that was read. */
typedef struct {
	SnippetKind kind;
	Span text;
	int line;       /* from 1 */
	Span info;      /* of fenced code: what follows the opening fence, such as its language */
	int block_line; /* where its fenced code opens; else the same as `line` */
	Span label;     /* of a link: the text in its square brackets, which gives no snippets */
} Snippet;

/*
 * A new array with the Snippets of `body`, which starts on `first_line`, in order. It leaves out
 * comments, code spans and links that cross a line end, lines over 16 KiB, and all after the first
 * 20,000 snippets. The time is about linear in the length.
 */
GArray *snippets_find(Span body, int first_line);
