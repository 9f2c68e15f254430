/* The verdict for one tool and path, by the client's order of checks in its default mode. */
#pragma once

#include "ctxfs/engine/launch.h"
#include "policy.h"

/* The rule that denies `tool` at this path, or NULL. */
const PermissionRule *guards_find_deny_rule(const Policy *policy, Tool tool, Access access);

/* The same for the path that a rule's `pattern` spells, with `filler` for its wildcards. */
const PermissionRule *guards_find_denial_of_sample(const Policy *policy, Tool tool,
						   const char *pattern, const char *filler);

/* Finds out no more than whether `tool` is denied; if it is not, the effect is the default. */
Guard guards_find_denial(const Policy *policy, Tool tool, Access access);

/* Whether only a deny rule can keep a file from being read, as is usual. */
bool guards_deny_reading_by_rules_alone(const Policy *policy);

/* The whole verdict, with its hooks. The caller clears it. */
Guard guards_find(const Policy *policy, Tool tool, Access access);

/* Adds to `launch` the hooks whose output joins its context. `subagent` may be NULL. */
void guards_add_launch_hooks(Launch *launch, const Policy *policy, const char *subagent);
