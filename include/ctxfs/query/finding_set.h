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
 * A new list of those of `after` that `before` does not have. It owns none. A finding is the same
 * if only its line, its numbers or its example differ; of several alike, only the surplus is new.
 */
GPtrArray *findings_subtract(const GPtrArray *after, const GPtrArray *before);

/* A new string that is equal for findings that are the same in that sense. */
char *finding_identity(const Finding *finding);
