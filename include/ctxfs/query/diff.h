/* How the contexts of a repository's paths differ between two states of it. */
#pragma once

#include "ctxfs/query/survey.h"

/* One of the two states. */
typedef struct {
	Survey survey;        /* of a confined source */
	const char *revision; /* NULL for the work tree or the index */
} DiffSide;

/* The layers by which two contexts differ. Each list is of names, sorted. */
typedef struct {
	GPtrArray *added, *removed, *changed;
	bool moved; /* moving the path has caused it */

	GPtrArray *groups; /* of DiffGroup, the most expensive first */
	size_t files;
} Change;

/* Paths with the same change and the same costs. */
typedef struct {
	Change *change;
	size_t before, after;
	size_t files;
	const char *example;
	const char *moved_from; /* where the example was; NULL if it has not moved */
} DiffGroup;

/* The paths of one side that have one context. */
typedef struct {
	size_t files;
	const RepoFile *example; /* NULL if there is none, as for the launch */
} ContextUse;

/* The index of a side. */
enum {
	SIDE_BEFORE,
	SIDE_AFTER
};

/* All the changes. Its names belong to the sides' resolvers and sources. */
typedef struct {
	const LaunchOptions *options;
	GPtrArray *changes; /* those of the most paths first */
	size_t launch_before, launch_after;
	size_t files;
	GHashTable *uses[2]; /* for each side: Context -> ContextUse */
	char *left_out;      /* says how many paths could not be compared; NULL if all could */
} Diff;

/*
 * A new diff, which the caller frees before the sides. NULL, with `error` set, if either side fails
 * as survey_run() would. Paths that are left out are counted in the gaps of `after`.
 */
Diff *diff_new(const DiffSide *before, const DiffSide *after, GError **error);
void diff_free(Diff *diff);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Diff, diff_free)
