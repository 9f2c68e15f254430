#include "ctxfs/permissions.h"

#include "ctxfs/path.h"

#include <string.h>

const char *effect_name(Effect effect)
{
	static const char *const names[] = { "deny", "ask", "allow", "default" };
	return names[effect];
}

static void compile(PermissionRule *rule, const char *pattern, const PermissionBases *bases)
{
	rule->negated = *pattern == '!';
	pattern += rule->negated;
	if (g_str_has_prefix(pattern, "//")) {
		rule->base = "/";
		pattern++;
	} else if (g_str_has_prefix(pattern, "~/")) {
		rule->base = bases->home;
		pattern++;
	} else if (*pattern == '/' && rule->setting.file->scope == SCOPE_USER) {
		rule->base = bases->user_dir;
	} else if (g_str_has_prefix(pattern, "./")) {
		pattern += strlen("./");
	}
	if (strcmp(pattern, "**") != 0 && strcmp(pattern, "/**") != 0)
		rule->patterns = pattern_list_new_single(pattern);
}

/* Takes "Read", "Edit", or either with "(PATTERN)". */
static bool parse(PermissionRule *rule, const PermissionBases *bases)
{
	const char *text = rule->setting.value->valuestring;
	if (!g_str_has_prefix(text, "Read") && !g_str_has_prefix(text, "Edit"))
		return false;
	rule->tool = *text == 'R' ? TOOL_READ : TOOL_EDIT;
	rule->base = bases->launch_dir;

	const char *rest = text + strlen("Read");
	if (!*rest)
		return true;
	if (*rest != '(' || !g_str_has_suffix(rest, ")"))
		return false;
	g_autofree char *pattern = g_strndup(rest + 1, strlen(rest) - strlen("()"));
	compile(rule, pattern, bases);
	return true;
}

static void rule_clear(void *data)
{
	g_clear_pointer(&((PermissionRule *)data)->patterns, pattern_list_free);
}

Permissions *permissions_new(const Settings *settings, const PermissionBases *bases)
{
	Permissions *permissions = g_array_new(FALSE, FALSE, sizeof(PermissionRule));
	g_array_set_clear_func(permissions, rule_clear);
	for (Effect effect = EFFECT_DENY; effect < EFFECT_DEFAULT; effect++) {
		g_autoptr(GArray) list =
			settings_list(settings, "permissions", effect_name(effect));
		for (guint i = 0; i < list->len; i++) {
			PermissionRule rule = { g_array_index(list, Setting, i), .effect = effect };
			if (parse(&rule, bases))
				g_array_append_val(permissions, rule);
		}
	}
	return permissions;
}

static bool rule_matches(const PermissionRule *rule, const char *path)
{
	const char *relative = path_below(rule->base, path);
	return relative && *relative &&
	       (!rule->patterns || pattern_list_decide(rule->patterns, relative));
}

/* As in a .gitignore file, a later negation takes a file back, unless its folder is matched. */
static bool is_taken_back(const Permissions *permissions, guint index, const char *path)
{
	const PermissionRule *rule = &g_array_index(permissions, PermissionRule, index);
	for (guint i = index + 1; i < permissions->len; i++) {
		const PermissionRule *later = &g_array_index(permissions, PermissionRule, i);
		if (!later->negated || later->effect != rule->effect || later->tool != rule->tool ||
		    later->base != rule->base || !rule_matches(later, path))
			continue;
		g_autofree char *folder = g_path_get_dirname(path);
		return !rule_matches(rule, folder);
	}
	return false;
}

const PermissionRule *permissions_find(const Permissions *permissions, Effect effect, Tool tool,
				       const char *path, const char *real)
{
	for (guint i = 0; i < permissions->len; i++) {
		const PermissionRule *rule = &g_array_index(permissions, PermissionRule, i);
		if (rule->effect == effect && rule->tool == tool && !rule->negated &&
		    rule_matches(rule, path) && !is_taken_back(permissions, i, path))
			return rule;
	}
	if (!real || strcmp(real, path) == 0)
		return NULL;
	return permissions_find(permissions, effect, tool, real, NULL);
}
