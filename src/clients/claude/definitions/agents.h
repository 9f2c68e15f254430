/* The subagents that a launch knows. */
#pragma once

#include "../costs/tokens.h"
#include "../guards/permissions.h"
#include "../layers/layers.h"
#include "../plugins/plugin.h"

/* One of them. */
typedef struct {
	const char *name; /* as the client has it; print agent_shown_name() in its place */
	LaunchLayers launch_layers;
	Tools tools;
	const char *model;          /* as it is written; or NULL */
	const Decision *definition; /* NULL for a built-in agent */
	JsonDocument *hooks;        /* of its front matter, or NULL */
	char *memory_folder;        /* NULL if it has no memory */
	Tokens displaces; /* the line in the listing of the built-in agent that it replaces */
} Agent;

/* Its name, or what stands for that if its file is withheld. */
const char *agent_shown_name(const Agent *agent);

/* Of Agent: the built-in ones, and then the others by name. */
typedef GArray Agents;

/* Adds a decision about each agent's file to `collector`. Free the list with g_array_unref(). */
Agents *agents_load(Collector *collector, const Config *config, const Plugins *plugins);

/* The agent called `name`, or NULL. Both arguments may be NULL. */
const Agent *agents_find(const Agents *agents, const char *name);

/* The same for a name that a person gave to ctxfs, which may be the one that is shown. */
const Agent *agents_find_asked(const Agents *agents, const char *name);

/* The same for the `agent` setting, which may leave out the plugin's part of a name. */
const Agent *agents_find_main(const Agents *agents, const char *name);
