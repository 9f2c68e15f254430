/* The table of `show --agents`. */
#pragma once

#include "ctxfs/base/display.h"
#include "ctxfs/query/agents.h"

/* Appends what each agent gets and lacks, and then the files that define none. */
void agent_comparison_append_text(const AgentComparison *comparison, GString *out, Screen screen);
