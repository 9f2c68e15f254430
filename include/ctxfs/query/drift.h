/* How the layers of today's paths differ from those in a baseline: what grew, and what is lost. */
#pragma once

#include "ctxfs/query/baseline.h"

/* What has happened to a layer. */
typedef enum {
	DRIFT_NEW,       /* the baseline does not have it */
	DRIFT_AT_LAUNCH, /* it loaded on access, and now loads at launch */
	DRIFT_WIDER,     /* it loads for paths that did not have it */
	DRIFT_LARGER,
	DRIFT_LOST, /* paths no longer have it, though it still exists */
} DriftKind;

/* One layer, and the paths that this has happened to. */
typedef struct {
	char *file; /* absolute */
	DriftKind kind;
	size_t before, after; /* the layer's tokens; `after` is 0 for DRIFT_LOST */
	size_t files;
	const char *example;
	GHashTable *groups; /* the set of those that the paths were added with */
} LayerDrift;

/* Collects paths, and then says what has happened. */
typedef struct Drift Drift;

/* The caller frees the result, before `baseline` and the survey's resolver. */
Drift *drift_new(const Survey *survey, Baseline *baseline);
void drift_free(Drift *drift);

/* One path of a survey. */
typedef struct {
	const char *path;
	const Context *context;
	const BaselineEntry *entry;
	void *group; /* the caller's; the same for all paths of one context */
	bool is_over;
} DriftPath;

/* Adds a path. */
void drift_add(Drift *drift, DriftPath path);

/*
 * Call it once, after the last path. Fills two lists with LayerDrift, which belong to `drift`:
 * `grown` with what adds to the paths that are over, the most first; and `lost`, the widest first.
 */
void drift_finish(Drift *drift, GPtrArray *grown, GPtrArray *lost);
