/* What the paths of a repository cost, and whether that is within a limit and a baseline. */
#pragma once

#include "ctxfs/query/configuration.h"
#include "ctxfs/query/drift.h"

/*
 * A path may cost the higher of `max` and the baseline, of those that are set; and in any case no
 * more than the configuration allows it. With none of the three, it may cost anything.
 */
typedef struct {
	bool has_max;
	size_t max;
	Baseline *baseline;
	const Configuration *configuration; /* NULL unless its `budget` counts */
	bool keeps_reach; /* no path may lose a layer of the baseline that still exists */
} Gate;

/* Whether any of the three is set. */
bool gate_is_set(const Gate *gate);

/* The most that `path` may cost; SIZE_MAX if there is no limit. */
size_t gate_allows(const Gate *gate, const char *path);

/* Paths with the same layers. */
typedef struct {
	const Context *context;
	Cost cost;
	size_t files;
	const char *example;

	size_t files_over;
	const char *example_over; /* the one that is furthest over */
	size_t allowed;           /* for that one */
} BudgetGroup;

/* All the paths, in groups. */
typedef struct {
	const Context *launch;
	Gate gate;
	GPtrArray *groups; /* of BudgetGroup, the most expensive first */
	size_t files, files_over;
	bool is_over_configured_max; /* for some path, so that a new baseline would not do */

	/* Of LayerDrift, as drift_finish() gives them. Both are empty without a baseline. */
	GPtrArray *grown, *lost;
	Drift *drift;
} Budget;

/* Fails if the survey does. The caller frees the result, before the survey's resolver. */
Budget *budget_new(const Survey *survey, Gate gate, GError **error);
void budget_free(Budget *budget);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Budget, budget_free)

/* Whether its gate fails. */
bool budget_fails(const Budget *budget);

/* One layer, over the whole repository. */
typedef struct {
	const Decision *decision;
	size_t tokens; /* the most that a path gets of it */
	size_t files;
	size_t total;                  /* the tokens of all those paths together */
	const BudgetGroup *last_group; /* private */
} LayerUse;

/* A new array of LayerUse: first those that add most to the average path. */
GArray *budget_layer_uses(const Budget *budget);

/* The paths that cost at least nine tenths of what the most expensive one does. */
typedef struct {
	size_t files;
	size_t least; /* what the cheapest of them costs */
	GArray *uses; /* as above, of these paths and the layers that load on access */
} BudgetPeak;

/* The caller frees its `uses`. */
BudgetPeak budget_peak(const Budget *budget);
