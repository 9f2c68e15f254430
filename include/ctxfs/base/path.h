/*
 * Paths as text. Nothing here looks at the disk or fails. Absolute paths have no ".", ".." or last
 * slash. The caller frees a result that is not const; a const one points into the argument.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* `folder` and `name` with one slash between them. */
char *path_join(const char *folder, const char *name);

/*
 * `path` made absolute from `folder` (NULL for the current one), with "." and ".." resolved as
 * text, as the client does.
 */
char *path_resolve(const char *folder, const char *path);

/* The part of `path` below `folder`: "" if they are the same, NULL if `path` is not inside. */
const char *path_below(const char *folder, const char *path);

/*
 * `path` as a file system that ignores case compares it: in small letters, with its accents taken
 * apart, and without invisible characters.
 */
char *path_fold(const char *path);

/* `path` with each ASCII letter of its last name in the other case. */
char *path_in_other_case(const char *path);

/* Whether a file system that ignores case takes the two for the same path. */
bool path_equal_any_case(const char *one, const char *other);

/* Whether it takes `path` for `folder`, or for something inside. */
bool path_is_below_any_case(const char *folder, const char *path);

/* `path` relative to `folder`, with ".." where it is needed. */
char *path_relative(const char *folder, const char *path);

/* The last component of `path`. */
const char *path_name(const char *path);

/* What follows the last dot of the name, or NULL: ".env" and "Makefile" have no extension. */
const char *path_extension(const char *path);

/* `path` and the folders above it, from the top down, without "/" itself. */
GPtrArray *path_chain(const char *path);

/* Sorts strings by their bytes, which is the same on every machine. */
void paths_sort(GPtrArray *paths);

/* An empty tree whose keys are strings, in that order. Either function may be NULL. */
GTree *paths_tree_new(GDestroyNotify free_key, GDestroyNotify free_value);
