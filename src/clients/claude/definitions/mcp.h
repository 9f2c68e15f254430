/* The MCP servers that a launch starts. Nothing of a server is kept but its name and its file. */
#pragma once

#include "../plugins/plugin.h"

/* Adds a decision that loads for each. */
void mcp_load(Collector *collector, const Config *config, const Plugins *plugins);
