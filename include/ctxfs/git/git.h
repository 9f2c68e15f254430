/* Asks git about a repository, in a way that runs nothing which its configuration names. */
#pragma once

#include "ctxfs/source.h"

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

/* Where a folder stands in git, as told by the files alone. */
typedef struct {
	char *work_tree;  /* the root of the work tree in use; without git, the folder itself */
	char *checkout;   /* the main checkout's root, which differs in a linked worktree */
	char *git_dir;    /* this work tree's own files; NULL without git */
	char *common_dir; /* the files that all worktrees share; NULL without git */
} GitPlace;

GitPlace git_locate(Source *source, const char *folder);
void git_place_clear(GitPlace *place);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(GitPlace, git_place_clear)

/* Each runs git, so they are for the rare path. Without git, both are false. */
bool source_git_ignores(Source *source, const char *path);
bool source_git_tracks(Source *source, const char *path);
