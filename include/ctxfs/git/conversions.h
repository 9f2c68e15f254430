/*
 * Git may convert a file on its way to the work tree: line ends, $Id$, an encoding, or a filter.
 * These functions compare across that, and never run a filter. Paths are relative to the work tree.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>

/*
 * The names that git would give the regular files at `paths`, in order, as a new vector; or NULL,
 * with `error` set. Git's own conversions are undone, but a filter's is not.
 */
GStrv git_hash_files(const char *work_tree, const GPtrArray *paths, GError **error);

/* The conversions of one work tree. It keeps a git running from the first question on. */
typedef struct GitConversions GitConversions;

/* A new one, for the caller to free. */
GitConversions *git_conversions_new(const char *work_tree);
void git_conversions_free(GitConversions *conversions);

/*
 * Whether the regular file at `path` is the blob `object` after a conversion other than of its line
 * ends, and has not been edited since. False if git fails, or is told to skip the work tree's
 * copy of the file.
 */
bool git_conversions_explain(GitConversions *conversions, const char *path, const char *object);
