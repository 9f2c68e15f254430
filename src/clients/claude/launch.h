/* What Claude Code works out when it starts. */
#pragma once

#include "costs/costs.h"
#include "ctxfs/engine/launch.h"
#include "definitions/agents.h"
#include "definitions/skills.h"
#include "guards/seeming.h"

/* The `state` of a launch. Each part may use those above it. */
typedef struct {
	Config *config;
	Plugins *plugins; /* those that load */
	Policy *policy;
	SeemingGuards *seeming_guards; /* NULL unless the options ask for extras */
	Layers *layers;
	Agents *agents; /* NULL unless one is needed, or the options ask for all */
	Skills *skills; /* NULL unless the options ask for extras */
	ClaudeModel model;
	Costs costs; /* zeroes unless the options ask for them */
} ClaudeState;

/* As `decide_launch` and `free_state` in the client's table. */
void claude_decide_launch(Launch *launch, Collector *collector);
void claude_free_state(void *data);

/* The state of a launch that is Claude Code's. */
static inline const ClaudeState *claude_state(const Launch *launch)
{
	return launch->state;
}
