/* What stands between the agent and a path: the verdict of the permission rules, and hooks. */
#pragma once

#include "ctxfs/engine/decision.h"

/* What a rule does. */
typedef enum {
	EFFECT_DEFAULT, /* no rule applies */
	EFFECT_DENY,
	EFFECT_ASK,
	EFFECT_ALLOW,
} Effect;

/* What a verdict rests on. */
typedef enum {
	GROUND_NONE,
	GROUND_RULE,
	GROUND_NO_TOOL,   /* the agent lacks it */
	GROUND_PROTECTED, /* the client always asks before it edits such a path */
} Ground;

/* A permission rule, as far as it may be shown. It belongs to its launch. */
typedef struct {
	Effect effect;
	Cause cause; /* its text, file and line */
} GuardRule;

/* A hook, likewise. */
typedef struct {
	const char *event;
	const char *matcher;   /* NULL if it has none */
	const char *condition; /* its `if`, or NULL */
	char *command;
	const char *file;
	const char *plugin; /* the name of the one that it comes from, or NULL */
} GuardHook;

/* The verdict for one tool. All zeroes stand for a path that nothing guards. */
typedef struct {
	const char *tool;
	Effect effect;
	Ground ground;
	const GuardRule *rule;
	GPtrArray *hooks;        /* of GuardHook, in the order of the settings; NULL if none runs */
	const Decision *seeming; /* about a pattern that only seems to deny the path; or NULL */
} Guard;

/* A path under both of its names. */
typedef struct {
	const char *path;
	const char *real; /* NULL if no link is on the way */
} Access;

/* The name in JSON, which scripts rely on. */
const char *effect_name(Effect effect);

/* A copy that shares the list of hooks. Release each with guard_clear(). */
Guard guard_copy(const Guard *guard);
void guard_clear(Guard *guard);

/* Whether two guards of one launch and tool are the same. */
bool guard_equal(const Guard *a, const Guard *b);
