/* What the model is given besides its layers: the skill listing, and what an agent brings along. */
#pragma once

#include "ctxfs/engine/decision.h"

typedef struct {
	const Decision *decision; /* which has its kind, phase and file */
	char *name;
	Content *content;
} Extra;

/* Of Extra. */
typedef GArray Extras;

Extras *extras_new(void);

/* Takes over `content`. One that is blank is left out. */
void extras_add(Extras *extras, const Decision *decision, const char *name, Content *content);

size_t extras_tokens(const Extras *extras, TokenFamily family);
