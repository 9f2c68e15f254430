/* What seems to keep the agent from a path, and does not: ignore files and rules that fall short.
 */
#pragma once

#include "policy.h"

/* One pattern of that sort. */
typedef struct {
	Decision
		decision; /* why it falls short; its cause is the pattern, and its remedy the fix */
	Tool tool;        /* that it seems to stop */
	PathPattern seems; /* the paths that it seems to cover */
} SeemingGuard;

/* Of SeemingGuard. Its strings last as long as the launch. */
typedef GPtrArray SeemingGuards;

/* Finds them, and adds a decision about each list of ignored paths. The caller frees the result. */
SeemingGuards *seeming_guards_load(Collector *collector, const Policy *policy);

/* Adds a decision about each ignore file of another tool's that no deny rule stands in for. */
void seeming_guards_report_other_tools(Collector *collector, const Policy *policy);

/*
 * The decision of the first one that seems to stop `tool` at `path`, where no rule denies it;
 * or NULL. Only those in `file` count, unless that is NULL.
 */
const Decision *seeming_guards_find(const SeemingGuards *guards, const Policy *policy, Tool tool,
				    const char *path, const char *file);

/* Whether people put a list of paths to hide under this key of the settings. */
bool ignore_key_is_known(const char *key);
