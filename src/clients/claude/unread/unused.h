/* Decisions about configuration that the client makes no use of. */
#pragma once

#include "ctxfs/engine/collector.h"

/*
 * Adds a decision about the file and line of `cause`, whose text is the whole reason. `remedy` says
 * what to do. The strings are copied.
 */
void decide_unused(Collector *collector, DecisionCode code, Cause cause, const char *remedy);
