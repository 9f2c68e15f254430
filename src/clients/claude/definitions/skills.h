/* Finds skills and custom commands, and decides which of them the model is shown. */
#pragma once

#include "../plugins/plugin.h"

/* Of Decision: a launch's skills and commands, hidden ones too, in the listing's order. */
typedef GPtrArray Skills;

/* Adds the decisions about them to `collector`. The caller frees the list. */
Skills *skills_load(Collector *collector, const Config *config, const Plugins *plugins);

/* Adds the skills that can join the listing for a file in the last of `folders`. */
void skills_on_access(Collector *collector, const Config *config, const Skills *at_launch,
		      const GPtrArray *folders);

/* The `skillOverrides` entry for `name`, or NULL. */
const char *skill_override(const Config *config, const char *name);
