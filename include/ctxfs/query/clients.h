/* One path's context for every client, and how their texts differ. */
#pragma once

#include "ctxfs/engine/resolver.h"

#define MAX_CLIENTS 6 /* that a table has room for */

/* What one client gets of one file. */
typedef struct {
	size_t tokens; /* of all copies, less those of the files that are inlined in it */
	guint copies;
	bool is_cut; /* only its start is sent */
} ClientCell;

/* A file that some client gets, under any name. */
typedef struct {
	const Decision *decision; /* the first about it */
	size_t tokens;            /* of one copy, for the client that pays most */
	ClientCell cells[MAX_CLIENTS];
} ClientRow;

/* What one client gets. A file counts as had if other files hold nearly all of its sentences. */
typedef struct {
	const Context *context;
	const char *failure; /* NULL, or why it would not start: `context` is then project-only */
	GPtrArray *lacks;    /* of ClientRow, the largest first: text that only others get */
	GPtrArray *repeats;  /* the same: text that it gets more than once */
	size_t lacking_tokens, repeated_tokens;
} ClientColumn;

/* All of them, side by side. */
typedef struct {
	ClientColumn columns[MAX_CLIENTS];
	guint count;         /* of columns */
	GPtrArray *rows;     /* of ClientRow, the largest first */
	GPtrArray *launches; /* private */
} ClientComparison;

/*
 * `options` are the default client's, and `type` is that of `path`. The caller frees the result,
 * before `source` and `options`.
 */
ClientComparison *client_comparison_new(Source *source, const LaunchOptions *options,
					const char *path, SourceType type);
void client_comparison_free(ClientComparison *comparison);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ClientComparison, client_comparison_free)
