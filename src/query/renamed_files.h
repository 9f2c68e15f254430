/* Which files of a revision have other paths now. */
#pragma once

#include "ctxfs/query/survey.h"

/*
 * A new table from the paths that files had in `before`, a survey of `revision`, to those that they
 * have in `after`, one of the work tree or the index. The paths are relative to the repository, and
 * belong to the surveys' sources. NULL, with `error` set, if git fails.
 */
GHashTable *renamed_files_find(const Survey *before, const char *revision, const Survey *after,
			       GError **error);
