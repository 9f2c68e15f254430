/*
 * Whether git once tracked a path.
 *
 * To read every commit takes many times as long as all else that ctxfs does. So this looks at the
 * latest commits, and at ever fewer of the older ones. It can miss a path that was there for a time
 * which is short for its age.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Some of the commits that lead to HEAD. */
typedef struct GitHistory GitHistory;

/* A file or folder of one commit. */
typedef struct {
	char object[65]; /* git's name for its content; empty if there is no such path */
	bool is_folder;
	guint commit; /* its place in the history, where HEAD is 0 */
} PastFile;

/*
 * The history of `repository`, for the caller to free. It runs git only when it is first asked, and
 * keeps what it learns. It is empty if git cannot tell it.
 */
GitHistory *git_history_new(const char *repository);
void git_history_free(GitHistory *history);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GitHistory, git_history_free)

/* Has git list the commits while the caller does something else, in case they are needed. */
void git_history_prepare(GitHistory *history);

/* `path`, which is relative to the repository, in the latest commit that has it. */
PastFile git_history_find(GitHistory *history, const char *path);

/* `path` in the `commit` of a PastFile. */
PastFile git_history_find_at(GitHistory *history, guint commit, const char *path);

/* The content of `file`, for the caller to free; NULL if it is too large or the clone lacks it. */
GBytes *git_history_read(GitHistory *history, const PastFile *file, size_t max_bytes);

/* Why an answer so far may have been "never" though a full clone would have found the path. */
typedef enum {
	HISTORY_WHOLE,
	HISTORY_SHALLOW,
	HISTORY_PARTIAL, /* the clone lacks the folders of old commits, which are never fetched */
} HistoryGap;

HistoryGap git_history_gap(const GitHistory *history);
