/* The listing of agents, which goes to every agent that may start one. */
#pragma once

#include "agents.h"
#include "ctxfs/engine/extras.h"

/* Adds to `texts` the line of each of `agents` that is not built in. */
void agent_listing_add(const Agents *agents, Extras *texts);
