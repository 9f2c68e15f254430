/* The shell-style globs with which settings exclude files. pattern.h has another dialect. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* A compiled glob. Immutable. */
typedef struct Exclude Exclude;

/*
 * Compiles `glob`. The caller frees the result. Fails only past ctxfs's limits; a glob that the
 * client cannot use matches nothing.
 */
Exclude *exclude_new(const char *glob, GError **error);

/* Frees `exclude`, which may be NULL. */
void exclude_free(Exclude *exclude);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Exclude, exclude_free)

/* Whether the glob matches the whole of the absolute `path`. Bounded in time for any glob. */
bool exclude_matches(const Exclude *exclude, const char *path);
