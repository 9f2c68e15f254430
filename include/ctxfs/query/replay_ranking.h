/* The layers of one repository, over all of its conversations. */
#pragma once

#include "ctxfs/query/replay.h"
#include "ctxfs/query/survey.h"

/* A layer in a worktree counts as the same file in the repository. */
typedef struct {
	const LaunchOptions *options;
	Replay sum; /* has only counts: those of all conversations together */
	size_t conversations;
	GHashTable *by_file;     /* of LayerCost */
	GArray *layers;          /* of LayerCost, the highest `paid` first; once it is finished */
	GPtrArray *never_loaded; /* the files of today's layers that no agent held; likewise */
} Ranking;

/* An empty ranking for the repository of `options`. The caller frees it. */
Ranking *ranking_new(const LaunchOptions *options);

/* Frees `ranking` with its lists. */
void ranking_free(Ranking *ranking);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Ranking, ranking_free)

/* Adds one conversation, which need not outlive the ranking. */
void ranking_add(Ranking *ranking, const Replay *replay);

/* Fills in the two lists. Fails, with `error` set, as survey_run() does. */
bool ranking_finish(Ranking *ranking, const Survey *survey, GError **error);
