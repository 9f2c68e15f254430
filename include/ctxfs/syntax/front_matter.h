/* The YAML block at the top of a Markdown file, found, repaired and parsed as the client does. */
#pragma once

#include "ctxfs/base/text.h"
#include "ctxfs/syntax/yaml_value.h"

/* How the client takes the block. */
typedef enum {
	FRONT_MATTER_NONE,
	FRONT_MATTER_MISPLACED, /* plain text to the client: something comes before the block */
	FRONT_MATTER_UNCLOSED,  /* plain text to the client: it has no second `---` */
	FRONT_MATTER_VALID,
	FRONT_MATTER_REPAIRED,   /* parsed after the client's repairs */
	FRONT_MATTER_BROKEN,     /* removed from the text, but its keys are ignored */
	FRONT_MATTER_OVER_LIMIT, /* past one of ctxfs's limits, so its keys are unknown */
} FrontMatterStatus;

/* What was found at the top of one file. */
typedef struct {
	FrontMatterStatus status;
	YamlValue *root;    /* what the client reads; NULL unless VALID or REPAIRED */
	size_t body_offset; /* where the layer's text starts */
	int body_line;      /* the line that it starts on, from 1 */
	int cut_line;       /* the line whose inner `---` ended the block early, or 0 */
	int problem_line;   /* where `problem` is */
	char *problem;      /* unless NONE or VALID: what is wrong. Never quotes the file. */
	GPtrArray *keys;    /* of FrontMatterKey: what the author wrote, even in an unread block */
} FrontMatter;

/* An unindented `key:` line. */
typedef struct {
	char *name;
	int line;
	TextRange range; /* of the name, without any quotes */
} FrontMatterKey;

/* Parses the top of the decoded file `text`. The caller frees the result. A problem is a status. */
FrontMatter *front_matter_parse(Span text);

/*
 * The same without Claude Code's extensions and repairs. Only a `---` at the start of a line ends
 * the block.
 */
FrontMatter *front_matter_parse_standard(Span text);

/* Frees `front_matter`, which may be NULL, with its values and keys. */
void front_matter_free(FrontMatter *front_matter);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FrontMatter, front_matter_free)

/* Where the author wrote the key `name`; all zero if nowhere. */
TextRange front_matter_key_range(const FrontMatter *front_matter, const char *name);

/* The line on which the author wrote the key `name`, or 0. */
int front_matter_key_line(const FrontMatter *front_matter, const char *name);
