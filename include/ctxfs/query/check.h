/* Mistakes in a repository's instruction files. docs/findings.md has a row for each code. */
#pragma once

#include "ctxfs/engine/checker.h"
#include "ctxfs/query/repair.h"

/* All that was found. */
typedef struct {
	const LaunchOptions *options;
	GPtrArray *all;      /* owns every Finding */
	GPtrArray *findings; /* those that are reported, by file and line */
	Repair *repair;      /* of those */
	size_t counts[SEVERITY_COUNT];
} Findings;

/*
 * Checks the repository, but not for the codes in `disabled`. Fails if one of those is no code, or
 * if the survey does. `as_patch` is as for repair_plan(). The caller frees the result.
 */
Findings *findings_new(const Survey *survey, const GPtrArray *disabled, bool as_patch,
		       GError **error);
void findings_free(Findings *findings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Findings, findings_free)
