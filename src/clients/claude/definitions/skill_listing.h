/* The listing of skills and commands: each line's name and text, within the client's budget. */
#pragma once

#include "ctxfs/engine/launch.h"
#include "skills.h"

/* Adds the lines of `skills` to the extras of `launch`, which has its model. */
void listing_at_launch(Launch *launch, const Config *config, const Skills *skills);

/* Adds to `extras` the lines of `joining`, which it sorts. `skills` are those of the launch. */
void listing_on_access(const Launch *launch, const Config *config, const Skills *skills,
		       GPtrArray *joining, Extras *extras);

/* Whether a command or skill of the client's own has this name. */
bool skill_name_is_reserved(const char *name);
