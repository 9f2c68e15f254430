/* What the client makes of a file's Markdown: the text without its comments, and the imports. */
#pragma once

#include "ctxfs/base/text.h"

/* Why the client takes something that looks like an import for none. */
typedef enum {
	MENTION_IMPORT,      /* it is one */
	MENTION_PUNCTUATION, /* `@package.json.`: punctuation is dropped only after .md */
	MENTION_FIRST_CHAR,  /* the path starts with a character that is not allowed there */
	MENTION_NO_SPACE,    /* `(@a.md)`: no white space before the @ */
	MENTION_EMPHASIS,    /* `@docs/__init__.py`: emphasis or an escape splits it */
} MentionKind;

/* An `@path` in prose. Whether the file exists, or is of a type that loads, is not known here. */
typedef struct {
	MentionKind kind;
	char *path; /* as the client takes it; if it is no import, as the author meant it */
	int line;
	TextRange range; /* of the @ and the path, without a #fragment or closing punctuation */
	GArray *repeats; /* of TextRange: where the same path is mentioned again; or NULL */
} Mention;

/* The result of parsing one file. */
typedef struct {
	GBytes *text;        /* without the comments that the client removes; not trimmed */
	GPtrArray *mentions; /* of Mention; the imports among them are in the client's order */
	GArray *pieces;      /* where in the file `text` comes from; NULL if nothing is removed */
} Markdown;

/*
 * Parses `body`, the part of a decoded file after its front matter. It starts at the byte `offset`
 * of the file, on `first_line`. The caller frees the result. Fails only past ctxfs's limits, with
 * a message that names the limit.
 */
Markdown *markdown_parse_at(GBytes *body, size_t offset, int first_line, GError **error);

/* The same with an offset of 0, so that ranges count from the start of `body`. */
Markdown *markdown_parse(GBytes *body, int first_line, GError **error);

/*
 * A new list with the trimmed inside of each comment in `body` that has a line to itself, and is
 * not in code. It is empty if `body` is past ctxfs's limits.
 */
GPtrArray *markdown_find_comment_lines(Span body);

/* As text_next_line(), but a line also ends at CRLF or at CR, as in Markdown. */
bool markdown_next_line(Span *rest, Span *line);

/*
 * A new array with an int for each line of the parsed text: the line of the file on which its first
 * word stands. `first_line` is the one that it was parsed with.
 */
GArray *markdown_file_lines(const Markdown *markdown, int first_line);

/* Frees `markdown`, which may be NULL, with its mentions. */
void markdown_free(Markdown *markdown);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Markdown, markdown_free)
