/* The shell-style globs of `claudeMdExcludes`, a different dialect from pattern.h's. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct Exclude Exclude;

/* Fails only past ctxfs's limits; a glob that the client cannot use matches nothing. */
Exclude *exclude_new(const char *glob, GError **error);
void exclude_free(Exclude *exclude);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Exclude, exclude_free)

/* Whether the glob matches the whole of the absolute `path`. Bounded in time for any glob. */
bool exclude_matches(const Exclude *exclude, const char *path);
