#include "permissions.h"

#include "ctxfs/base/path.h"
#include "ctxfs/base/text.h"

#include <string.h>

const cJSON *permissions_written(const cJSON *root, Effect effect)
{
	return json_get(json_get(root, "permissions"), effect_name(effect));
}

const char *tool_name(Tool tool)
{
	static const char *const names[] = { "Read", "Edit", "Write", "Skill", "Agent" };
	return names[tool];
}

Tools tools_named(const char *name)
{
	for (Tool tool = 0; tool < TOOL_COUNT; tool++)
		if (g_strcmp0(name, tool_name(tool)) == 0)
			return TOOL_BIT(tool);
	return g_strcmp0(name, "Task") == 0 ? TOOL_BIT(TOOL_AGENT) : 0; /* its older name */
}

RuleText rule_text_parse(const char *text)
{
	const char *open = strchr(text, '(');
	if (!open)
		return (RuleText){ g_strdup(text), NULL };
	if (!g_str_has_suffix(open, ")"))
		return (RuleText){ 0 };
	return (RuleText){ g_strndup(text, open - text),
			   g_strndup(open + 1, strlen(open) - strlen("()")) };
}

void rule_text_clear(RuleText *text)
{
	g_free(text->name);
	g_free(text->argument);
}

PathPattern path_pattern_compile(const char *pattern, const PatternBases *bases, bool grants)
{
	PathPattern compiled = { .base = bases->slash, .has_prefix = true };
	if (g_str_has_prefix(pattern, "//") || g_str_has_prefix(pattern, "~/")) {
		compiled.base = *pattern == '~' ? bases->home : "/";
		pattern++;
	} else if (*pattern != '/') {
		compiled = (PathPattern){ .base = bases->launch_dir,
					  .other_bases = grants ? NULL : bases->add_dirs };
		pattern += g_str_has_prefix(pattern, "./") ? strlen("./") : 0;
	}
	if (strcmp(pattern, "**") == 0 || strcmp(pattern, "/**") == 0)
		return compiled;

	bool anchors =
		grants && *pattern != '/' && strcmp(text_find_or_end(pattern, '/'), "/**") == 0;
	g_autofree char *text = g_strconcat(anchors ? "/" : "", pattern, NULL);
	compiled.patterns = pattern_list_new_single(text);
	return compiled;
}

void path_pattern_clear(PathPattern *pattern)
{
	g_clear_pointer(&pattern->patterns, pattern_list_free);
}

static bool matches_from(const PathPattern *pattern, const char *base, const char *path)
{
	const char *relative = path_below(base, path);
	return relative && *relative &&
	       (!pattern->patterns || pattern_list_decide(pattern->patterns, relative));
}

bool path_pattern_matches(const PathPattern *pattern, const char *path)
{
	for (guint i = 0; pattern->other_bases && i < pattern->other_bases->len; i++)
		if (matches_from(pattern, pattern->other_bases->pdata[i], path))
			return true;
	return matches_from(pattern, pattern->base, path);
}

static void rule_clear(void *data)
{
	path_pattern_clear(&((PermissionRule *)data)->pattern);
}

Permissions *permissions_new(void)
{
	Permissions *permissions = g_array_new(FALSE, FALSE, sizeof(PermissionRule));
	g_array_set_clear_func(permissions, rule_clear);
	return permissions;
}

static Tools tools_matching(const char *glob)
{
	Tools tools = 0;
	for (Tool tool = 0; tool < TOOL_COUNT && !strchr(glob, '?'); tool++)
		tools |= g_pattern_match_simple(glob, tool_name(tool)) ? TOOL_BIT(tool) : 0;
	return tools;
}

void permissions_add(Permissions *permissions, Setting setting, Effect effect,
		     const PatternBases *bases)
{
	g_auto(RuleText) text = rule_text_parse(setting.value->valuestring);
	bool grants = effect == EFFECT_ALLOW;
	PermissionRule rule = { setting, .tools = tools_named(text.name) };
	rule.is_bare = !text.argument || (!grants && strcmp(text.argument, "*") == 0);
	if (rule.is_bare && text.name && !grants && strchr(text.name, '*'))
		rule.tools = tools_matching(text.name);
	if (!rule.is_bare)
		rule.tools &= *text.argument ? TOOL_BIT(TOOL_READ) | TOOL_BIT(TOOL_EDIT) : 0;
	if (!rule.tools)
		return;

	if (!rule.is_bare) {
		rule.negated = *text.argument == '!';
		rule.pattern = path_pattern_compile(text.argument + rule.negated, bases, grants);
	}
	rule.shown = (GuardRule){ effect, setting_cause(setting) };
	g_array_append_val(permissions, rule);
}

static const PermissionRule *rule_at(const Permissions *permissions, guint index)
{
	return &g_array_index(permissions, PermissionRule, index);
}

const PermissionRule *permissions_find_bare(const Permissions *permissions, Effect effect,
					    Tool tool)
{
	for (guint i = 0; i < permissions->len; i++) {
		const PermissionRule *rule = rule_at(permissions, i);
		if (rule->is_bare && rule->shown.effect == effect && rule->tools & TOOL_BIT(tool))
			return rule;
	}
	return NULL;
}

static bool matches_folder_of(const PermissionRule *rule, const char *path)
{
	g_autofree char *folder = g_path_get_dirname(path);
	return path_pattern_matches(&rule->pattern, folder);
}

static bool is_pattern_for(const PermissionRule *rule, Effect effect, Tool tool)
{
	return rule->shown.effect == effect && rule->tools == TOOL_BIT(tool) && !rule->is_bare;
}

/*
 * One file's rules are as a .gitignore: a later negation takes a file back, but not from its
 * folder.
 */
static const PermissionRule *find_for(const Permissions *permissions, Effect effect, Tool tool,
				      const char *path)
{
	const PermissionRule *first = NULL;
	const SettingsFile *negated_in = NULL;
	for (guint i = permissions->len; i-- > 0;) {
		const PermissionRule *rule = rule_at(permissions, i);
		if (!is_pattern_for(rule, effect, tool) ||
		    !path_pattern_matches(&rule->pattern, path))
			continue;
		if (rule->negated)
			negated_in = rule->setting.file;
		else if (rule->setting.file != negated_in || matches_folder_of(rule, path))
			first = rule;
	}
	return first;
}

const PermissionRule *permissions_find(const Permissions *permissions, Effect effect, Tool tool,
				       const char *path, const char *real)
{
	const PermissionRule *by_name = find_for(permissions, effect, tool, path);
	if (!real || strcmp(real, path) == 0)
		return by_name;
	const PermissionRule *by_real = find_for(permissions, effect, tool, real);
	if (effect == EFFECT_ALLOW)
		return by_real ? by_name : NULL;
	return by_name ? by_name : by_real;
}
