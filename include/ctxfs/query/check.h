/* Mistakes in a repository's instruction files. docs/findings.md has a row for each code. */
#pragma once

#include "ctxfs/engine/finding.h"
#include "ctxfs/query/configuration.h"
#include "ctxfs/query/effects.h"
#include "ctxfs/query/repair.h"

/* Which findings to leave out, besides those that the repository waives. It owns nothing. */
typedef struct {
	const GPtrArray *disabled; /* names of codes; may be NULL */
	const Survey *since;       /* of a revision whose findings are old; may be NULL */
	const char *revision;      /* git's name for that revision */
} CheckFilter;

/* What the fixes are needed for. To prove them, the repository is checked again. */
typedef enum {
	FIXES_UNPROVEN, /* only their advice is shown, so no finding is called fixable */
	FIXES_PROVEN,
	FIXES_AS_PATCH, /* proven, and fit to print: see repair_plan() */
} FixUse;

/* All that was found. */
typedef struct {
	const LaunchOptions *options;
	GPtrArray *all;      /* of Finding, which it owns: the whole of findings_collect() */
	GPtrArray *findings; /* those to report: errors first, then by cost, then by place */
	Repair *repair;      /* of those; NULL with FIXES_UNPROVEN */
	size_t counts[SEVERITY_COUNT]; /* of `findings` */
	size_t binding;                /* how many of those the repository tries to waive */
	size_t waived, old;            /* how many are left out; a disabled one counts nowhere */
} Findings;

/*
 * Checks the repository. The caller frees the result. Fails if a disabled name is no code, if the
 * repository's configuration is wrong, or if a survey fails.
 */
Findings *findings_new(const Survey *survey, CheckFilter filter, FixUse fixes, GError **error);
void findings_free(Findings *findings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Findings, findings_free)

/*
 * The same findings, for a caller that checks after each edit. No repair is planned, nothing is
 * counted, and effects are as effects_recall() has them. `configuration` may be NULL.
 */
Findings *findings_new_quickly(const Survey *survey, const Configuration *configuration,
			       EffectMemo *memo, GError **error);
