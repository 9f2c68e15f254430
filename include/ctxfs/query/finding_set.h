/* All findings of one state of a repository, and how two states' differ. */
#pragma once

#include "ctxfs/engine/finding.h"
#include "ctxfs/query/survey.h"

/*
 * Runs every check. Returns a list that owns its Finding, in no order and with none waived. They
 * need nothing of the survey. NULL, with `error` set, if the survey fails.
 */
GPtrArray *findings_collect(const Survey *survey, GError **error);

/*
 * A new list of those of `after` that `before` does not have, in their order. It owns none. A
 * finding is the same if only its line, its numbers or its example differ; of several alike, only
 * the surplus is new.
 */
GPtrArray *findings_subtract(const GPtrArray *after, const GPtrArray *before);

/*
 * The same where files have moved, which makes no finding new. `renames` is from old paths to new
 * ones, relative to `repository`.
 */
GPtrArray *findings_subtract_renamed(const GPtrArray *after, const GPtrArray *before,
				     const char *repository, GHashTable *renames);

/* A new string that is equal for findings that are the same in the sense of findings_subtract(). */
char *finding_identity(const Finding *finding);

/* The same with `file` in place of the finding's own, such as one that is equal in every clone. */
char *finding_identity_at(const Finding *finding, const char *file);

/* A new string that is equal for findings whose messages differ only in names and numbers. */
char *finding_shape(const Finding *finding);
