/* Every file whose text one side of a diff can give the model: layers, skills, commands, agents. */
#pragma once

#include "ctxfs/query/trim.h"

typedef struct Holdings {
	GTree *files;        /* name -> TrimState, whose `tokens` are not counted */
	GHashTable *listing; /* the file of each listed skill or command -> its Extra */
	SurveyGaps gaps;

	/* A resolver of its own, since skills must not fail a diff or change its groups. */
	LaunchOptions options;
	Resolver *resolver;
} Holdings;

/* `uses` are the diff's for `side`. The caller frees the result. NULL if git fails. */
Holdings *holdings_new(const DiffSide *side, GHashTable *uses, GError **error);
void holdings_free(Holdings *holdings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Holdings, holdings_free)
