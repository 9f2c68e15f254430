/* How many of a repository's files each pattern of a rule or a skill is about. */
#pragma once

#include "ctxfs/query/survey.h"

/* One pattern as it is written, with all that its braces expand to. */
typedef struct {
	TextRange range;
	bool is_negation;
	size_t files; /* that it matches and that get the rule; or that a negation keeps from it */
} PatternReach;

/*
 * A new array with a PatternReach for each pattern of `rule`, which is scoped and of the survey's
 * resolver. A file counts for every pattern that matches it. NULL if the survey fails.
 */
GArray *pattern_reach_find(const Survey *survey, const Decision *rule, GError **error);
