/* What the paths of a repository cost, and whether that is within a limit and a baseline. */
#pragma once

#include "ctxfs/base/display.h"
#include "ctxfs/query/survey.h"

/* The costs of one day, kept so that the cost that any path had then can be worked out. */
typedef struct Baseline Baseline;

/* docs/formats.md describes the file. Fails if it is damaged, or counted for another `family`. */
Baseline *baseline_parse(Span text, TokenFamily family, GError **error);

/* The text of the baseline for today's costs. */
GString *baseline_record(const Survey *survey, GError **error);

void baseline_free(Baseline *baseline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Baseline, baseline_free)

/* What `path`, relative to the repository, cost; or would have, if it is new. */
size_t baseline_cost(Baseline *baseline, const char *path);

/* A path may cost the higher of the two that are set. With neither, it may cost anything. */
typedef struct {
	bool has_max;
	size_t max;
	Baseline *baseline;
} Gate;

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

typedef struct {
	const Context *launch;
	Gate gate;
	GPtrArray *groups; /* the dearest first */
	size_t files, files_over;
} Budget;

/* It holds for as long as the survey's resolver. */
Budget *budget_new(const Survey *survey, Gate gate, GError **error);
void budget_free(Budget *budget);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Budget, budget_free)

/* Unless `whole`, only the first rows of each table. */
void budget_append_text(const Budget *budget, GString *out, Screen screen, bool whole);
void budget_append_json(const Budget *budget, GString *out);
