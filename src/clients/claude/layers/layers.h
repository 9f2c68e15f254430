/* Which layers load at launch, in the client's order. */
#pragma once

#include "agents_md.h"
#include "ctxfs/engine/plan.h"

/* Which of the launch's layers an agent is given. */
typedef enum {
	LAYERS_ALL,
	LAYERS_MANAGED,
	LAYERS_NONE,
} LaunchLayers;

/* What the launch has settled that an access needs to know. */
typedef struct {
	LayerFilter filter;
	Cause off; /* its text is set if no layer loads at all */
	AgentsMd *agents_md;
	GHashTable *loaded; /* the name of each launch layer -> its Decision */
	Loader above; /* has visited the rules that all accesses visit, once there has been one */
	Plan *lender; /* of those decisions */
} Layers;

/* Adds the decisions about the layers to `collector`. The caller frees the result. */
Layers *layers_load(Collector *collector, const Config *config, const Permissions *permissions);
void layers_free(Layers *layers);

/* Takes out of `decisions`, the launch's, what the agent is not `given`. It ends the loading. */
void layers_finish(Layers *layers, GPtrArray *decisions, LaunchLayers given);
