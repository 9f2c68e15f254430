/*
 * Every path of a repository with its layers, for a picture of the whole. A map is made to be
 * shared: its texts are escaped for people, and none of them spells out the user's home folder.
 */
#pragma once

#include "ctxfs/query/budget.h"

/* A file that loads for at least one path. */
typedef struct {
	const char *name;
	size_t tokens;
	Phase phase;
} MapLayer;

/* One way in which a layer comes to load. */
typedef struct {
	guint layer; /* an index in `layers` */
	const char *text;
} MapReason;

/* What the paths have in common that load the same layers for the same reasons. */
typedef struct {
	Cost cost;
	GArray *reasons; /* of guint: indexes in the map's `reasons`, in the order of loading */
} MapGroup;

/* One file of the repository. */
typedef struct {
	const char *name; /* relative to the repository */
	guint group;      /* an index in `groups` */
	size_t allowed;   /* the gate's limit, if the path costs more than that; else SIZE_MAX */
} MapPath;

typedef struct {
	const LaunchOptions *options;
	const char *title;      /* the name of the repository's folder */
	const char *launch_dir; /* "." for the root */
	const char *agent;      /* NULL for the main conversation */
	const char *left_out;   /* which paths the survey could not see; NULL if it saw all */
	size_t launch_tokens;
	bool passes_gate;   /* false too if there is none */
	size_t lost_layers; /* that have lost reach since the baseline */
	GArray *layers;     /* of MapLayer */
	GArray *reasons;    /* of MapReason */
	GArray *groups;     /* of MapGroup */
	GArray *paths;      /* of MapPath, in the survey's order */
	GStringChunk *strings;
} CostMap;

/* `budget` is of the same survey. Fails if that does. Free the result before its options. */
CostMap *cost_map_new(const Survey *survey, const Budget *budget, GError **error);

/* Frees the map and its texts. */
void cost_map_free(CostMap *map);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CostMap, cost_map_free)
