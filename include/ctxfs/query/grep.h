/* Finds lines in the layers of a repository's paths: in the text that loads, and in no other. */
#pragma once

#include "ctxfs/query/survey.h"

/* A layer, and the paths that get it. */
typedef struct {
	const Decision *decision;
	size_t files;
	char *masked; /* its text without credentials, once a line has matched; or NULL */
	const Context *last_context; /* private */
} GrepLayer;

/* A line that matches. It holds for as long as the survey's resolver and its Grep. */
typedef struct {
	const GrepLayer *layer;
	DocumentLine line; /* with credentials masked, unless the options reveal them */
	size_t start, end; /* the bytes of the first match in the line */
} GrepMatch;

/* One search. */
typedef struct {
	const LaunchOptions *options;
	GPtrArray *layers; /* of GrepLayer: those that most paths get come first */
	size_t withheld;   /* how many more there are, whose text must not be searched */
	GArray *matches;   /* of GrepMatch, in the order of the layers */
} Grep;

/* Compiles `pattern`, in Perl's syntax unless it `is_fixed` text. The caller owns the result. */
GRegex *grep_compile(const char *pattern, bool ignore_case, bool is_fixed, GError **error);

/* A new search with the layers, and no matches yet. Fails if the survey does. */
Grep *grep_new(const Survey *survey, GError **error);
void grep_free(Grep *grep);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Grep, grep_free)

/*
 * Finds the matches. Fails if `regex` backtracks too much on some line. That bounds the memory but
 * not the whole time, which is for the caller to limit.
 */
bool grep_search(Grep *grep, const GRegex *regex, GError **error);
