/* Folds what repeats, so that every kind of finding fits on a screen or two. */
#pragma once

#include "ctxfs/engine/finding.h"

/* One finding that is printed in full, and those of its code that are only counted under it. */
typedef struct {
	const Finding *first;
	GPtrArray *others; /* of Finding, in their order */
	bool are_alike;    /* the others say the same, but for names and numbers */
} Fold;

/* A new array of Fold, in the order of `findings`. Each finding is in exactly one. */
GArray *finding_folds_new(const GPtrArray *findings);
