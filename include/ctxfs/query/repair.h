/* Which findings `check --fix` can fix. Each fix is proven in memory: it removes its finding, and
 * adds none. */
#pragma once

#include "ctxfs/query/draft.h"
#include "ctxfs/query/survey.h"

/* The fixes that work together. Its findings belong to the caller. */
typedef struct {
	Draft *draft; /* sorted by file; only of real files in the repository that are not private
		       */
	GPtrArray *fixed; /* of Finding */
	GPtrArray
		*unshown; /* of Finding: left out, as a patch with their fix would show a secret */
} Repair;

/*
 * Fixes those of `wanted` that it can, and sets their `is_fixable`. They are among `all`, which is
 * what findings_collect() gave. With `as_patch` the draft is safe to print. The source is left as
 * it was, but for a new generation. Fails if the survey does. The caller frees the result.
 */
Repair *repair_plan(const Survey *survey, GPtrArray *all, const GPtrArray *wanted, bool as_patch,
		    GError **error);
void repair_free(Repair *repair);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Repair, repair_free)
