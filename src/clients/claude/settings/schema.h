/* Which settings the client knows, and which values make it ignore a whole settings file. */
#pragma once

#include "ctxfs/syntax/json.h"

/* A value that makes the client ignore its file. It points into the settings that were checked. */
typedef struct {
	const cJSON *member;   /* NULL if there is no fault; an item of a list has no key */
	const char *expected;  /* what the client takes there */
	const cJSON *settings; /* the whole that has the member */
} Fault;

/* The first fault in the object `settings`. Managed settings follow other rules. */
Fault schema_find_fault(const cJSON *settings);

/*
 * Text such as `"sandbox.excludedCommands" must be a list of strings`, which the caller frees. It
 * names keys, but never quotes a value. `fault` must have a member.
 */
char *schema_describe_fault(Fault fault);

/*
 * The members of `settings` (const cJSON *), at any depth, whose keys ctxfs does not know. The
 * caller frees the array, which may be empty; `settings` owns the members.
 */
GPtrArray *schema_find_unknown_keys(const cJSON *settings);

/*
 * The client never ignores a managed file. It drops each wrong value, or takes the strictest one in
 * its place. Returns a copy of the object `settings` that is changed like that, which the caller
 * frees; or NULL if nothing in it is wrong.
 */
cJSON *schema_repair_managed(const cJSON *settings);

/* Whether the client has a hook event of this name. */
bool schema_is_hook_event(const char *name);

/* Whether the client takes this entry of a group's `hooks`. It drops any other. */
bool schema_hook_is_valid(const cJSON *entry);

/*
 * The name of a value inside `settings`, such as `hooks.Stop[0].matcher`, which the caller frees.
 * It takes time in proportion to the settings.
 */
char *schema_key_path(const cJSON *settings, const cJSON *member);

/*
 * A new string with the keys that the client reads in the object at `path`, such as "sandbox" or
 * "hooks.Stop[0]"; "" is the whole file. They have spaces between them. Empty if none is known.
 */
char *schema_names_in(const char *path);
