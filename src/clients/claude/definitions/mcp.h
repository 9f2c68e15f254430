/* The MCP servers that a launch starts. Nothing of a server is kept but its name and its file. */
#pragma once

#include "../settings/config.h"

/* Adds a decision that loads for each. */
void mcp_load(Collector *collector, const Config *config);
