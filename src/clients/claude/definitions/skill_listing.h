/* The listing of skills and commands: each line's name and text, within the client's budget. */
#pragma once

#include "../settings/model.h"
#include "skills.h"

/* What a listing is made from. */
typedef struct {
	const Config *config;
	const Skills *skills; /* those of the launch */
	ClaudeModel model;
} ListingInputs;

/* The tokens of the client's own lines that a listing is without. */
typedef struct {
	long displaced; /* by a skill of the same name, or for want of room */
	long turned_off;
} LinesLost;

/* Adds to `extras` the lines of the launch. If some do not fit, `collector` gets a decision. */
LinesLost listing_at_launch(const ListingInputs *inputs, Collector *collector, Extras *extras);

/* Adds to `extras` the lines of `joining`, which it sorts. */
void listing_on_access(const ListingInputs *inputs, GPtrArray *joining, Extras *extras);

/* Whether a command or skill of the client's own has this name. */
bool skill_name_is_reserved(const char *name);
