/* Which model a conversation runs on. */
#pragma once

#include "config.h"
#include "ctxfs/engine/launch.h"

/* The model of a subagent that asks for `own_model`; for NULL, that of the main conversation. */
Model model_choose(const Config *config, const char *own_model);
