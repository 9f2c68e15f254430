/* Whether the user trusts the launch folder. Without a terminal, Gemini CLI starts in no other. */
#pragma once

#include "ctxfs/engine/collector.h"

/*
 * NULL if the launch folder is trusted. Else a new string that says why not, and what to do.
 * `is_needed` is false if the settings turn trust off.
 */
char *trust_find_objection(Collector *collector, bool is_needed);
