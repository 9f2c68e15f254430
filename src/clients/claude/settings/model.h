/* Which model a conversation runs on: options, variables and settings all have a say. */
#pragma once

#include "config.h"
#include "ctxfs/engine/launch.h"

/* The lines of models. */
typedef enum {
	LINE_OPUS,
	LINE_SONNET,
	LINE_HAIKU,
	LINE_FABLE,
	LINE_UNKNOWN,
} ModelLine;

/* A model. The line and the version are those of its name before `modelOverrides`. */
typedef struct {
	Model model;
	ModelLine line;
	int version; /* a MODEL_VERSION(); 0 for a name that is not known */
} ClaudeModel;

/* Whether the client tells this model of new things in notices that follow a tool's result. */
bool model_takes_notices(ClaudeModel model);

/* The model of the main conversation. `of_agent` is that of the agent that runs it, or NULL. */
ClaudeModel model_of_conversation(const Config *config, const char *of_agent);

/* The model of a subagent of that conversation whose own `model` is `own`, which may be NULL. */
ClaudeModel model_of_subagent(const Config *config, const char *of_agent, const char *own);
