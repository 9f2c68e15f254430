/* The setting `claudeMdExcludes`. */
#pragma once

#include "../settings/config.h"
#include "ctxfs/syntax/exclude.h"

/* One entry. */
typedef struct {
	Setting setting;
	Exclude *glob;
	Exclude *real_glob; /* with links resolved, where that differs */
} Exclusion;

/* A new array of Exclusion. An entry that is past a limit gets a decision instead. */
GArray *exclusions_load(Collector *collector, const Config *config);

/* Whether it matches the file of `decision`, by its name or as it is spelled. */
bool exclusion_matches(const Exclusion *exclusion, const Decision *decision);
