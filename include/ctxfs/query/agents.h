/* One path's context for the main conversation and for every subagent. */
#pragma once

#include "ctxfs/engine/resolver.h"

/* What one of them gets. */
typedef struct {
	const Context *context;
	size_t listed_skills, preloaded_skills;
	bool has_prompt, has_memory;
	GPtrArray *lacking; /* of Decision: the layers that only the main conversation has */
	bool lacks_listing; /* of skills, which the main conversation has */
} AgentRow;

/* All of them, side by side. */
typedef struct {
	GArray *rows;        /* of AgentRow, the main conversation first */
	size_t agents;       /* how many subagents there are; past a limit, not all have a row */
	GPtrArray *unusable; /* of Decision: files that were meant to define an agent */
	GPtrArray *launches; /* private */
} AgentComparison;

/* `type` is that of `path`. The caller frees the result, before `source` and `options`. */
AgentComparison *agent_comparison_new(Source *source, const LaunchOptions *options,
				      const char *path, SourceType type);
void agent_comparison_free(AgentComparison *comparison);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AgentComparison, agent_comparison_free)
