/* Finds the file that a hook's command starts, where the command is plain enough to be sure. */
#pragma once

#include "ctxfs/engine/options.h"
#include "ctxfs/syntax/json.h"

/* What becomes of a tool call whose hook cannot start. */
typedef enum {
	FAILURE_UNKNOWN,
	FAILURE_PASSES,
	FAILURE_BLOCKS,
} Failure;

/* All zeroes if it is not sure. The caller frees `path`. */
typedef struct {
	char *path;       /* absolute */
	bool is_direct;   /* it is the program itself, and is not given to an interpreter */
	bool is_relative; /* to the folder that the agent is in at the time */
	Failure failure;
	const char *fault,
		*fix; /* in place of `path`, if the command cannot start as it is written */
} HookScript;

/* The script of the valid hook `entry`. `plugin_root` is the `root` of its origin. */
HookScript hook_script_find(const cJSON *entry, const LaunchOptions *options,
			    const char *plugin_root);
