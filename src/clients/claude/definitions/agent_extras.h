/* What a custom agent brings along: its prompt, its preloaded skills and its memory. */
#pragma once

#include "agents.h"
#include "ctxfs/engine/extras.h"
#include "skills.h"

/* Adds those of `agent` to `extras`, and a decision about each to `collector`. */
void agent_add_extras(Collector *collector, const Config *config, const Skills *skills,
		      const Agent *agent, Extras *extras);

/* The same for an agent that runs the main conversation, which is given no skills. */
void agent_add_main_texts(Collector *collector, const Config *config, const Agent *agent,
			  Extras *texts);

/* For an agent that is not at work: adds only a decision about each skill that it names. */
void agent_check_skills(Collector *collector, const Skills *skills, const Agent *agent);
