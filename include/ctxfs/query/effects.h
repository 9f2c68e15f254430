/* What the fix of a finding would do to the contexts, as the resolver finds it. */
#pragma once

#include "ctxfs/query/survey.h"

/*
 * Tries in memory the edits of each of `findings` that `moves_layers`, and tells it the effect. The
 * source is left as it was, but for a new generation. Fails if the survey does.
 */
bool effects_measure(const Survey *survey, const GPtrArray *findings, GError **error);
