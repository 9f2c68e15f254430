/* What the fix of a finding would do to the contexts, as the resolver finds it. */
#pragma once

#include "ctxfs/query/survey.h"

/*
 * Tries in memory the edits of each of `findings` that `moves_layers`, and tells it the effect. The
 * source is left as it was, but for a new generation. Fails if the survey does.
 */
bool effects_measure(const Survey *survey, const GPtrArray *findings, GError **error);

/* What was measured for earlier states of a repository. Starts as zeroes. */
typedef struct {
	GHashTable *results; /* by the identity of their finding */
	bool is_used; /* whether the last call took anything from it, which may be outdated */
} EffectMemo;

/* Frees what `memo` holds, and leaves it empty. */
void effect_memo_clear(EffectMemo *memo);

/*
 * As effects_measure(), but only for those findings that may turn out to be moot, and only if
 * `memo` has no result for them.
 */
bool effects_recall(const Survey *survey, const GPtrArray *findings, EffectMemo *memo,
		    GError **error);
