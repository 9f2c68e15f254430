/*
 * Runs git, in a way that runs nothing which a repository's configuration names, writes nothing
 * and fetches nothing.
 *
 * A `repository` is the root of a work tree, or a git directory. The error of a git that fails
 * holds all that it said, on one line, since that often ends with the remedy.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* A list of arguments, for the functions below. */
#define GIT_ARGUMENTS(...) ((const char *const[]){ __VA_ARGS__, NULL })

/* A git command that runs while the caller does something else. */
typedef struct GitJob GitJob;

/* Starts `git ARGUMENTS` in `repository`. A failure to start is reported by git_finish(). */
GitJob *git_start(const char *repository, const char *const *arguments);

/*
 * Waits for `job` and frees it. Returns its output, for the caller to free, followed by a NUL that
 * is not counted; or NULL, with `error` set, unless its exit status is 0.
 */
GBytes *git_finish(GitJob *job, GError **error);

/* Ends and frees `job`, whose output is not needed after all. */
void git_abandon(GitJob *job);

/* git_start() and then git_finish(). */
GBytes *git_run(const char *repository, const char *const *arguments, GError **error);

/*
 * As git_run(), for a command whose exit status 1 means "no" or "none": that is no failure here.
 * `input`, which may be NULL, is its standard input.
 */
GBytes *git_ask(const char *repository, const char *const *arguments, const GString *input,
		GError **error);

/* The records of `output`, each of which ends with a NUL. The array is the caller's; they are not.
 */
GPtrArray *git_split(GBytes *output);

/*
 * A new set of those `paths`, which are relative and need not exist, that git's patterns ignore;
 * or NULL, with `error` set.
 */
GHashTable *git_find_ignored(const char *repository, const GList *paths, GError **error);
