/* Which plugins a launch has, and in which order. docs/plugins.md gives the rules. */
#pragma once

#include "plugin.h"

/*
 * Adds a decision about each enabled plugin to `collector`, and returns those that load. Free the
 * list with g_ptr_array_unref().
 */
Plugins *plugins_load(Collector *collector, const Config *config);

/* The agent that a plugin's settings have run the main conversation, or NULL. */
const char *plugins_main_agent(const Plugins *plugins, const Config *config);

/* Refuses each plugin that has turned out to give nothing. Call it after all is read. */
void plugins_refuse_empty(Plugins *plugins, Collector *collector);
