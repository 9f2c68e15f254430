/* The tables in which Copilot CLI tells the model of files that it has not sent. */
#pragma once

#include "ctxfs/engine/collector.h"

/* A table in the making. */
typedef struct {
	GString *rows;
	const Decision *secret; /* a rule that it quotes and whose text is withheld; or NULL */
} Index;

/* An empty one, for the caller to clear. */
Index index_begin(void);
void index_clear(Index *index);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Index, index_clear)

/* Adds the row of a `rule` that has patterns, under `name`. */
void index_add_rule(Index *index, const LaunchOptions *options, const Decision *rule,
		    const char *name);

/* Adds the row of the AGENTS.md in `folder`, which is relative to the repository. */
void index_add_folder(Index *index, const char *folder);

/* Makes it a layer, unless it is empty. `subject` is a constant that says what it lists. */
void index_send(const Index *index, Collector *collector, const char *subject);
