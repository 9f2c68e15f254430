/* What Gemini CLI adds when the agent reads or creates a file. */
#pragma once

#include "ctxfs/engine/collector.h"
#include "ctxfs/engine/context.h"

/* As in the Client. */
void gemini_decide_access(const Launch *launch, Collector *collector, const char *folder,
			  const GPtrArray *folders);
void gemini_find_loss(const Launch *launch, Collector *collector, Access access, ContextKey *key);
