/* Which sources of plugins the managed settings allow. */
#pragma once

#include "plugin.h"

/* The key of the managed settings that bars the marketplace with this `source`; or NULL. */
const char *marketplace_policy_find_bar(const Config *config, const cJSON *source);

/* The same for the plugins in skills folders. */
const char *marketplace_policy_find_skills_bar(const Config *config);

/* Whether two values of a marketplace's `source` name the same place. */
bool marketplace_sources_agree(const cJSON *one, const cJSON *other);
