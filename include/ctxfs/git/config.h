/* What git's configuration says. Each function runs git. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Whether `repository` may lack objects on purpose. False if git fails. */
bool git_is_partial_clone(const char *repository);

/* Whether git checks a symbolic link out as a file that holds its target. False if git fails. */
bool git_writes_links_as_files(const char *repository);

/*
 * The files outside the git directory that can change what git ignores in `work_tree`, whether they
 * exist or not: configuration, its includes, and the global ignore file. Returns a new array of
 * absolute paths; or NULL, with `error` set.
 */
GPtrArray *git_find_config_files(const char *work_tree, GError **error);

/*
 * The name of the submodule at `path`, by the .gitmodules that is the blob `object`. The caller
 * frees it. NULL if there is none, if it could lead out of a folder, or if git fails.
 */
char *git_find_submodule_name(const char *repository, const char *object, const char *path);
