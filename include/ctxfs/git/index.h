/* What the next commit would have, and what it would be compared with. Each function runs git. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/*
 * A new set of the paths that the next commit would have. That is all of the index, less what
 * `git add -N` has only announced. NULL, with `error` set, if git fails.
 */
GHashTable *git_list_staged(const char *repository, GError **error);

/* Whether `object` is git's name for an empty file. It runs no git. */
bool git_is_empty_blob(const char *object);

/*
 * A copy of `revision`, for the caller to free. But if that names nothing and HEAD has no commit
 * yet, the name of the empty tree. A failure of git is left for whoever reads the revision.
 */
char *git_revision_or_empty(const char *repository, const char *revision);
