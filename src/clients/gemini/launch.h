/* What Gemini CLI loads as it starts. */
#pragma once

#include "ctxfs/engine/launch.h"
#include "ignores.h"
#include "settings.h"

/* The `state` of its launch. */
typedef struct {
	GeminiSettings *settings;
	char *root;              /* of the launch folder */
	const char *project_dir; /* see project_dir.h */
	Ignores *ignores;        /* the one part that grows after the launch */
	GHashTable *loaded;      /* the real path of each file so far -> its Decision */
} GeminiState;

/* As in the Client. */
void gemini_decide_launch(Launch *launch, Collector *collector);
void gemini_free_state(void *state);

/* The state of one of its launches. */
static inline const GeminiState *gemini_state(const Launch *launch)
{
	return launch->state;
}
