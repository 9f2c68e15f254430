/* Where git keeps the files of a folder, and what it says of single paths. */
#pragma once

#include "ctxfs/source/source.h"

/* Where a folder stands in git, as told by the files alone. */
typedef struct {
	char *work_tree;  /* the root of the work tree in use; without git, the folder itself */
	char *checkout;   /* the main checkout's root, which differs in a linked worktree */
	char *git_dir;    /* this work tree's own files; NULL without git */
	char *common_dir; /* the files that all worktrees share; NULL without git */
} GitLayout;

/* The layout around `folder`, for the caller to clear. It runs no git, and cannot fail. */
GitLayout git_layout_find(Source *source, const char *folder);

/* Frees the strings of `layout`. */
void git_layout_clear(GitLayout *layout);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(GitLayout, git_layout_clear)

/*
 * Whether git ignores, or tracks, the absolute `path`. Each runs git, so they are for the rare
 * path. Both are false without a repository, and if git fails: see source_check_git().
 */
bool source_git_ignores(Source *source, const char *path);
bool source_git_tracks(Source *source, const char *path);

/*
 * A new set of those `paths`, which are relative to `repository` and need not exist, that git's
 * patterns ignore. It is empty if git fails: see source_check_git().
 */
GHashTable *source_git_find_ignored(Source *source, const char *repository, const GList *paths);

/*
 * Returns false, with `error` set, if git has failed in a call that had no way to say so. The
 * answers that were worked out from `source` may then be wrong. A failure is reported once.
 */
bool source_check_git(Source *source, GError **error);
