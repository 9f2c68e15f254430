/* The permission rules of all settings files, as far as they concern reading and editing files. */
#pragma once

#include "../settings/settings.h"
#include "ctxfs/engine/guards.h"

/* The tools that bear on what loads. */
typedef enum {
	TOOL_READ,
	TOOL_EDIT,
	TOOL_WRITE,
	TOOL_SKILL,
	TOOL_AGENT,
	TOOL_COUNT,
} Tool;

/* A bit for each Tool. */
typedef unsigned Tools;
#define TOOL_BIT(tool) (1U << (tool))
#define ALL_TOOLS (TOOL_BIT(TOOL_COUNT) - 1)

/* What the `root` of a settings file has as its rules of `effect`, of any type; or NULL. */
const cJSON *permissions_written(const cJSON *root, Effect effect);

/* As rules and hooks spell it. */
const char *tool_name(Tool tool);

/* The tool that has exactly this name, or none. */
Tools tools_named(const char *name);

/* "NAME" or "NAME(ARGUMENT)". Both parts are NULL if the text is neither. */
typedef struct {
	char *name, *argument;
} RuleText;

/* Splits `text`. The caller clears the result. */
RuleText rule_text_parse(const char *text);
void rule_text_clear(RuleText *text);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RuleText, rule_text_clear)

/* The folders that a pattern can start at. They must outlive it. */
typedef struct {
	const char *launch_dir, *home;
	const char *slash;         /* where a leading / starts */
	const GPtrArray *add_dirs; /* where a pattern with no prefix starts as well; or NULL */
} PatternBases;

/* The pattern in a rule's parentheses. */
typedef struct {
	const char *base;
	const GPtrArray *other_bases;
	bool has_prefix;
	PatternList *patterns; /* NULL if it matches all below its bases */
} PathPattern;

/*
 * Compiles `pattern`; the caller clears the result. In one that `grants` something, `DIR` and two
 * stars mean only the DIR at its base.
 */
PathPattern path_pattern_compile(const char *pattern, const PatternBases *bases, bool grants);
void path_pattern_clear(PathPattern *pattern);

/* Whether it matches the absolute `path`, or a folder above that. */
bool path_pattern_matches(const PathPattern *pattern, const char *path);

/* One rule. It points into its settings. */
typedef struct {
	Setting setting; /* its value is the rule as written */
	GuardRule shown;
	Tools tools;
	bool is_bare; /* it is about the whole tool, and has no pattern */
	bool negated;
	PathPattern pattern;
} PermissionRule;

/* Of PermissionRule. */
typedef GArray Permissions;

/* An empty list. Free it with g_array_unref(). */
Permissions *permissions_new(void);

/* Adds the rule `setting`, if it can match for any Tool. */
void permissions_add(Permissions *permissions, Setting setting, Effect effect,
		     const PatternBases *bases);

/* The first rule with `effect` for the whole of `tool`, or NULL. */
const PermissionRule *permissions_find_bare(const Permissions *permissions, Effect effect,
					    Tool tool);

/* The first whose pattern matches `path`. `real` is where that leads, or NULL if that is `path`. */
const PermissionRule *permissions_find(const Permissions *permissions, Effect effect, Tool tool,
				       const char *path, const char *real);
