/* The hooks that a launch has. ctxfs only reads them: it never runs one. */
#pragma once

#include "ctxfs/engine/options.h"
#include "permissions.h"

#define MAX_HOOKS 1000 /* each is tried on every path */

/* Where hooks are written. */
typedef struct {
	const char *file;
	const JsonDocument *json;
	bool is_managed;
	bool is_shared; /* in the project's shared settings, the only file sure to hold no secret */
	bool is_private;       /* in a file of which nothing may be quoted */
	bool is_withheld;      /* likewise, and not even the name of a program may be shown */
	bool is_idle;          /* of an agent that is not the one at work */
	const char *plugin;    /* the name of the one that has them, or NULL */
	const char *root;      /* what CLAUDE_PLUGIN_ROOT is for them, or NULL if it is not set */
	const cJSON *replaced; /* an object of events whose hooks here do not count; or NULL */
} HookOrigin;

/* One hook. Its strings point into the document of its origin. */
typedef struct {
	GuardHook shown; /* what may be shown of it */
	HookOrigin origin;
	const char *event;
	const char *matcher;   /* NULL if it has none */
	const char *condition; /* its `if`, or NULL */
	const cJSON *group, *entry;
	guint original; /* the index of the first hook like it; of those, only one is run */

	Tools tools;      /* that it is run for, as far as the path does not decide */
	bool has_pattern; /* in its condition */
	PathPattern pattern;
} Hook;

/* Of Hook. */
typedef GArray Hooks;

/* An empty list. Free it with g_array_unref(). */
Hooks *hooks_new(void);

/* Adds each valid hook of `events`, which is the value of a `hooks` key, or NULL. */
void hooks_add(Hooks *hooks, const cJSON *events, HookOrigin origin, const LaunchOptions *options);

/* The event whose invalid entry makes the client reject the whole file of `events`, or NULL. */
const cJSON *hooks_find_fatal_fault(const cJSON *events);

/* Whether the client takes this member of `hooks`, with all that is in it. */
bool hook_event_is_valid(const cJSON *event);

/* Whether hooks of this event are matched against the name of a tool. */
bool hook_event_is_about_a_tool(const char *event);

/* A matcher is a list of names, or else a regular expression; an invalid one matches nothing. */
bool hook_matcher_is_list(const char *matcher);
bool hook_matcher_is_valid(const char *matcher);
bool hook_matcher_matches(const char *matcher, const char *subject);
