/* What stands between the agent and a path: the verdict of the permission rules, and hooks. */
#pragma once

#include "ctxfs/engine/launch.h"

typedef enum {
	GROUND_NONE,
	GROUND_RULE,
	GROUND_NO_TOOL,   /* the agent lacks it */
	GROUND_PROTECTED, /* the client always asks before it edits such a path */
} Ground;

/* For one tool. Hooks are of the launch, in the order of its settings. */
typedef struct {
	Tool tool;
	Effect effect;
	Ground ground;
	const PermissionRule *rule;
	GPtrArray *hooks; /* NULL if none runs */
} Guard;

/* A path under both of its names. */
typedef struct {
	const char *path;
	const char *real; /* NULL if no link is on the way */
} Access;

/* Finds out no more than whether `tool` is denied; if it is not, the effect is the default. */
Guard guard_find_denial(const Launch *launch, Tool tool, Access access);

Guard guard_find(const Launch *launch, Tool tool, Access access);

Guard guard_copy(const Guard *guard);
bool guard_equal(const Guard *a, const Guard *b);
void guard_clear(Guard *guard);

/* The hooks whose output is added to the context at launch. */
GPtrArray *guards_at_launch(const Launch *launch);

/* Whether the agent may work at `path` unasked: in the launch folder, or in one that was added. */
bool is_in_working_folder(const LaunchOptions *options, const char *path);
