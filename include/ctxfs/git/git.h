/* Asks git about a repository, in a way that runs nothing which its configuration names. */
#pragma once

#include <glib.h>

/* A git command that runs while the caller does something else. */
typedef struct GitJob GitJob;

/* Starts `git ARGUMENTS` in `repository`. A failure to start is reported by git_finish(). */
GitJob *git_start(const char *repository, const char *const *arguments);

/* Waits for `job` and frees it. Returns its output, followed by a NUL that is not counted. */
GBytes *git_finish(GitJob *job, GError **error);

GBytes *git_run(const char *repository, const char *const *arguments, GError **error);

#define GIT_ARGUMENTS(...) ((const char *const[]){ __VA_ARGS__, NULL })

/* The set of those `paths`, which are relative and need not exist, that git ignores. */
GHashTable *git_find_ignored(const char *repository, const GList *paths);
