/* Reasons and fixes for what is no layer: skills, commands, agents, styles, settings and memory. */
#pragma once

#include "ctxfs/engine/context.h"

/* A new string with the reason of `outcome`; NULL if that for a layer will do. */
char *explain_definition(const Context *context, const Outcome *outcome);

/* The same for its fix. */
char *advise_definition(const Context *context, const Outcome *outcome);
