/* The path pattern of a permission rule, or of a hook's `if`. */
#pragma once

#include "../guards/permissions.h"
#include "ctxfs/engine/checker.h"

/* Why a rule never matches. The caller frees the strings that are not const. */
typedef struct {
	const char *fault; /* NULL if it can match */
	char *fix;
	char *unless_ignored; /* a file that it would match, which excuses it if git ignores that */
	const char *right_tool; /* with which the rule would work as it is; or NULL */
} Defect;

/* A defect with only these two parts. It takes over `fix`. */
static inline Defect defect(const char *fault, char *fix)
{
	return (Defect){ fault, .fix = fix };
}

/* What is wrong with `pattern`, of a rule for `tool`, which the client takes as `compiled`. */
Defect path_pattern_find_defect(const Checker *checker, const char *tool, const char *pattern,
				const PathPattern *compiled);
