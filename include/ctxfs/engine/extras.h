/* What the model is given besides its layers: the skill listing, and what an agent brings along. */
#pragma once

#include "ctxfs/engine/decision.h"
#include "ctxfs/engine/options.h"

/* One such text. */
typedef struct {
	const Decision *decision; /* which has its kind, phase and file */
	char *name;
	Content *content;
	bool is_cut; /* a line of a listing that has lost its description, for want of room */
} Extra;

/* Of Extra. */
typedef GArray Extras;

/* An empty list. Free it with g_array_unref(). */
Extras *extras_new(void);

/* Adds an extra, unless it is blank. Takes over `content`. */
void extras_add(Extras *extras, const Decision *decision, const char *name, Content *content);

/* The first that is a text of `decision`, or NULL. */
const Extra *extras_find(const Extras *extras, const Decision *decision);

/* Adds to `withheld` the decision of each one whose text the output must leave out. */
void extras_find_withheld(const Extras *extras, const LaunchOptions *options, GPtrArray *withheld);

/* The tokens of them all. */
size_t extras_tokens(const Extras *extras, TokenFamily family);

/* Whether `extra`, a line of a listing, has no description after its name. */
bool extra_is_name_only(const Extra *extra);
