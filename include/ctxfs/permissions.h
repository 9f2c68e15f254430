/* The permission rules of all settings files, as far as they concern reading and editing files. */
#pragma once

#include "ctxfs/settings.h"

typedef enum {
	EFFECT_DENY,
	EFFECT_ASK,
	EFFECT_ALLOW,
	EFFECT_DEFAULT, /* no rule speaks */
} Effect;

typedef enum {
	TOOL_READ,
	TOOL_EDIT,
} Tool;

typedef struct {
	Setting setting; /* its value is the rule as written */
	Effect effect;
	Tool tool;
	bool negated;
	const char *base;      /* the folder that its pattern starts at */
	PatternList *patterns; /* NULL if it matches all of `base` */
} PermissionRule;

/* Of PermissionRule. */
typedef GArray Permissions;

/* The folders that a rule's pattern can start at. They must outlive the rules. */
typedef struct {
	const char *launch_dir, *home, *user_dir;
} PermissionBases;

Permissions *permissions_new(const Settings *settings, const PermissionBases *bases);

/* The first rule with `effect` that matches `path`, by that name or by `real`, which may be NULL.
 */
const PermissionRule *permissions_find(const Permissions *permissions, Effect effect, Tool tool,
				       const char *path, const char *real);

const char *effect_name(Effect effect);
