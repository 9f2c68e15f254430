/* Which files of one state of a repository are those of another, moved. */
#pragma once

#include "ctxfs/source/files.h"

typedef struct {
	const char *repository;
	const char *before, *after; /* revisions; `after` is NULL for the work tree */
	const GPtrArray *removed;   /* of RepoFile: those that only `before` has */
	const GPtrArray *added;     /* and those that only `after` has */
} MoveQuery;

/* A table from each added RepoFile that is a move to the removed one that it was. */
GHashTable *moves_find(const MoveQuery *query);
