/* The first-parent line of commits, and the files that differ between two commits. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* One commit. Its strings belong to its list. */
typedef struct {
	const char *name, *short_name;
	const char *parent;  /* the first; NULL for a root, and where a shallow clone ends */
	const char *date;    /* of the commit, in ISO 8601 */
	const char *subject; /* any bytes */
} GitCommit;

/* Commits, the newest first. */
typedef struct {
	GArray *commits; /* of GitCommit */
	char *text;      /* holds their strings */
} GitCommits;

/*
 * What `git log --first-parent` lists for `revisions`, which are strings. With none it starts at
 * HEAD, and is empty before the first commit. The caller frees the result. NULL, with `error` set,
 * if git fails.
 */
GitCommits *git_commits_list(const char *repository, const GPtrArray *revisions, GError **error);
void git_commits_free(GitCommits *commits);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GitCommits, git_commits_free)

/* Whether `commit` has a parent that this shallow clone lacks. False if git fails. */
bool git_commit_is_cut_off(const char *repository, const GitCommit *commit);

/* A file that differs between two commits, as the second has it. */
typedef struct {
	const char *path;
	const char *mode; /* git's, in octal; NULL if there is no such file */
	const char *object;
} GitChange;

/* The way from one commit to another. */
typedef struct {
	const char *from;
	const char *to;  /* NULL for the empty tree before a root commit, which `from` must be */
	GArray *changes; /* of GitChange */
} GitStep;

/*
 * Adds the `changes` of `count` steps, with one run of git. Returns what holds their strings, for
 * the caller to free; or NULL, with `error` set.
 */
char *git_steps_compare(const char *repository, GitStep *steps, size_t count, GError **error);
