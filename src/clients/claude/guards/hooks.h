/* The hooks that a launch has. ctxfs only reads them: it never runs one. */
#pragma once

#include "permissions.h"

#define MAX_HOOKS 1000 /* each is tried on every path */

/* Strings point into the hook's settings. */
typedef struct {
	const char *event;
	const char *matcher;   /* NULL if it has none */
	const char *condition; /* its `if`, or NULL */
	const cJSON *group, *entry;
	guint original; /* the index of the first hook like it; of those, only one is run */
	const char *file;
	const SettingsFile *settings; /* NULL for a hook in an agent's front matter */

	Tools tools;      /* that it is run for, as far as the path does not decide */
	bool has_pattern; /* in its condition */
	PathPattern pattern;
} Hook;

/* Of Hook. */
typedef GArray Hooks;

Hooks *hooks_new(void);

/* Adds each valid hook of the `hooks` value `events`; `origin` has its file and settings. */
void hooks_add(Hooks *hooks, const cJSON *events, const Hook *origin, const PatternBases *bases);

/* The event whose invalid entry makes the client reject the whole file of `events`, or NULL. */
const cJSON *hooks_find_fatal_fault(const cJSON *events);

/* Whether the client takes this member of `hooks`, with all that is in it. */
bool hook_event_is_valid(const cJSON *event);

bool hook_event_is_about_a_tool(const char *event);

/* A matcher is a list of names, or else a regular expression; an invalid one matches nothing. */
bool hook_matcher_is_list(const char *matcher);
bool hook_matcher_is_valid(const char *matcher);
bool hook_matcher_matches(const char *matcher, const char *subject);

/*
 * What may be shown of what it runs. Only the project's shared settings are sure to hold no secret.
 */
char *hook_describe_command(const Hook *hook);
