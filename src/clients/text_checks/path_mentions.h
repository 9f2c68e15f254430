/* What looks like a path in the code spans and links of a text. Nothing here looks at a file. */
#pragma once

#include "prose.h"

typedef struct {
	const Prose *prose;
	const Snippet *snippet;
	Span written;   /* without a line number, a #fragment, a wildcard part or a last slash */
	char *path;     /* the same with a link's %20 decoded */
	bool is_folder; /* a slash follows it */
	bool is_whole;  /* it is no argument of a command, and no start of a pattern */
} PathMention;

/* Whether `path` ends as the name of a source, text or data file does. */
bool path_has_file_extension(const char *path);

/* Whether `path` is one that a tool defines for all repositories, such as .github/release.yml. */
bool path_is_conventional(const char *path);

/* A new array of the PathMentions of `prose`. Their strings belong to its document. */
GArray *path_mentions_find(const Prose *prose);
