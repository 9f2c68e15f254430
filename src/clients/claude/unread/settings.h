/* Which settings files count for a launch, and which files and settings do nothing in it. */
#pragma once

#include "../definitions/skills.h"

/* Adds a decision about each file that counts, and each at or above the launch that does not. */
void unread_settings_at_launch(Collector *collector, const Config *config);

/* Adds one about each settings file of `folder`, which is not the launch folder. */
void unread_settings_in(Collector *collector, const Config *config, const char *folder);

/* Adds one about each entry of `skillOverrides` that is for one of the `skills` of a plugin. */
void unread_skill_overrides(Collector *collector, const Config *config, const Skills *skills);
