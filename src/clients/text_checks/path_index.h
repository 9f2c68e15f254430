/* The files and folders of a repository by their last part, to find where a path has gone. */
#pragma once

#include "ctxfs/source/files.h"

typedef struct PathIndex PathIndex;

/* A file or a folder. */
typedef struct {
	const char *path;   /* relative to the repository */
	const char *object; /* git's name for the content of a tracked file; else NULL */
	bool is_folder;
} IndexedPath;

/* The index of `files` and of its open submodules. It belongs to `files`. */
const PathIndex *path_index_of(FileList *files);

/* The IndexedPaths whose last part is `name`. The list belongs to the index. */
const GSList *path_index_named(const PathIndex *index, const char *name);

/* Whether the last parts of `path` are `end`, and there is a part before them. */
bool path_ends_with_parts(const char *path, const char *end);

/* Whether both have the same first and last parts, and one only adds parts to the other. */
bool paths_differ_by_middle(const char *one, const char *other);
