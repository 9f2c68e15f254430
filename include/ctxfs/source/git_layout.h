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

GitLayout git_layout_find(Source *source, const char *folder);
void git_layout_clear(GitLayout *place);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(GitLayout, git_layout_clear)

/* Each runs git, so they are for the rare path. Without git, both are false. */
bool source_git_ignores(Source *source, const char *path);
bool source_git_tracks(Source *source, const char *path);
