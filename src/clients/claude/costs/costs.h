/* What a request holds besides the set-up's own texts. docs/costs.md gives the method. */
#pragma once

#include "../definitions/agents.h"
#include "../definitions/output_style.h"
#include "../definitions/skill_listing.h"
#include "ctxfs/engine/context.h"

/* What the costs of a launch depend on, besides the launch itself. */
typedef struct {
	const Config *config;
	ClaudeModel model;
	const Agents *listed;  /* NULL if the agent is given no listing of agents */
	const Agent *subagent; /* or NULL */
	const Agent *main; /* that runs the main conversation, where that is asked about; or NULL */
	OutputStyle style; /* the default one for a subagent */
	LinesLost lost;
} CostInputs;

/* What is the same for every path. */
typedef struct {
	TokenFamily family;
	long wrapper;    /* what this model has around each notice in a conversation */
	long framing;    /* in the first request */
	long each_turn;  /* in each later one */
	size_t own_part; /* 0 if it is not known */
} Costs;

/* Works them out for `launch`, which is complete. */
Costs costs_of_launch(const Launch *launch, const CostInputs *inputs);

/* The framing of the launch and of the access together. */
long costs_count_framing(const Costs *costs, const Context *context);
