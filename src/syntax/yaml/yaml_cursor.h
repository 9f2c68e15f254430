/*
 * Finds parts of a scalar's text in the file. Escapes, doubled quotes and folded lines make the
 * text differ from what is written there.
 */
#pragma once

#include "ctxfs/syntax/yaml_value.h"

/* A scalar as it stands in the file, without its tag, anchor, quotes or `|` line. */
struct YamlSpelling {
	size_t start; /* in the file */
	int line;
	char quote; /* ' or " if the author put the text in quotes; else NUL */
	char written[];
};

/* A position in both the text of a scalar and its spelling. */
typedef struct {
	const char *text;
	const char *written;
	int line;
	const YamlSpelling *spelling;
} YamlCursor;

/* Whether a line ends with the byte `at`. YAML also takes a CR without a line feed for that. */
static inline bool yaml_ends_line(const char *at)
{
	return at[0] == '\n' || (at[0] == '\r' && at[1] != '\n');
}

/* A cursor at the start of the string `scalar`, which must outlive it. */
YamlCursor yaml_cursor_start(const YamlValue *scalar);

/*
 * The range in the file of `part`, a stretch of the scalar's text with no white space at its ends.
 * The cursor only moves forward, so ask for parts in their order. All zero if the scalar
 * was not read from a file.
 */
TextRange yaml_cursor_find(YamlCursor *cursor, Span part);
