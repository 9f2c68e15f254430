/* The client's order of checks, in its default permission mode. */
#include "ctxfs/engine/guards.h"

#include "ctxfs/base/path.h"
#include "ctxfs/base/word_list.h"

#include <string.h>

/* As of client 2.1.358. */
static const char *const protected_folders[] = {
	"/.git/",   "/.claude/",       "/.vscode/", "/.idea/", "/.husky/",
	"/.cargo/", "/.devcontainer/", "/.yarn/",   "/.mvn/",  "/.config/git/",
};
#define PROTECTED_FILES                                                                            \
	".mcp.json .claude.json .gitconfig .gitmodules .ripgreprc .bashrc .bash_profile "          \
	".bash_login "                                                                             \
	".bash_logout .bash_aliases .zshrc .zprofile .zshenv .zlogin .zlogout .profile .envrc "    \
	".npmrc "                                                                                  \
	".yarnrc .yarnrc.yml .pnp.cjs .pnp.loader.mjs .pnpmfile.cjs bunfig.toml .bunfig.toml "     \
	".bazelrc "                                                                                \
	".bazelversion .bazeliskrc .pre-commit-config.yaml lefthook.yml lefthook.yaml "            \
	".lefthook.yml "                                                                           \
	".lefthook.yaml gradle-wrapper.properties maven-wrapper.properties .devcontainer.json "    \
	"pyrightconfig.json"

bool is_in_working_folder(const LaunchOptions *options, const char *path)
{
	for (guint i = 0; i < options->add_dirs->len; i++)
		if (path_below(options->add_dirs->pdata[i], path))
			return true;
	return path_below(options->launch_dir, path);
}

static bool is_protected(const char *path)
{
	g_autofree char *lower = g_ascii_strdown(path, -1);
	for (const char *at = lower; (at = strstr(at, "/.")); at++) {
		if (g_str_has_prefix(at, "/.claude/worktrees/") ||
		    (g_str_has_prefix(at, "/.claude/agent-memory/") && g_str_has_suffix(at, ".md")))
			continue;
		for (size_t i = 0; i < G_N_ELEMENTS(protected_folders); i++)
			if (g_str_has_prefix(at, protected_folders[i]))
				return true;
	}
	return word_list_has(PROTECTED_FILES, path_name(lower));
}

/* Patterns are written for Read and Edit alone; Edit's cover Write. */
static const PermissionRule *find_rule(const Launch *launch, Effect effect, Tool tool,
				       Access access)
{
	const PermissionRule *bare = permissions_find_bare(launch->permissions, effect, tool);
	return bare ? bare
		    : permissions_find(launch->permissions, effect, MIN(tool, TOOL_EDIT),
				       access.path, access.real);
}

static Guard by_rule(Tool tool, const PermissionRule *rule)
{
	return (Guard){ tool, rule ? rule->effect : EFFECT_DEFAULT,
			rule ? GROUND_RULE : GROUND_NONE, rule, NULL };
}

Guard guard_find_denial(const Launch *launch, Tool tool, Access access)
{
	if (!(launch->tools & TOOL_BIT(tool)))
		return (Guard){ tool, EFFECT_DENY, .ground = GROUND_NO_TOOL };
	const PermissionRule *rule = find_rule(launch, EFFECT_DENY, tool, access);
	if (!rule && tool != TOOL_READ)
		rule = find_rule(launch, EFFECT_DENY, TOOL_READ, access);
	return by_rule(tool, rule);
}

static Guard find_verdict(const Launch *launch, Tool tool, Access access)
{
	Guard guard = guard_find_denial(launch, tool, access);
	if (!guard.ground)
		guard = by_rule(tool, find_rule(launch, EFFECT_ASK, tool, access));
	if (guard.ground)
		return guard;
	if (tool != TOOL_READ &&
	    (is_protected(access.path) || (access.real && is_protected(access.real))))
		return (Guard){ tool, EFFECT_ASK, .ground = GROUND_PROTECTED };

	const PermissionRule *rule = find_rule(launch, EFFECT_ALLOW, tool, access);
	if (!rule && tool == TOOL_READ)
		rule = permissions_find(launch->permissions, EFFECT_ALLOW, TOOL_EDIT, access.path,
					access.real);
	return by_rule(tool, rule);
}

static bool condition_matches(const Launch *launch, const Hook *hook, const char *path)
{
	if (hook->pattern.has_prefix || path_below(launch->options->launch_dir, path))
		return path_pattern_matches(&hook->pattern, path);
	g_auto(RuleText) text = rule_text_parse(hook->condition);
	g_autofree char *valid = g_utf8_make_valid(path, -1);
	return g_pattern_match_simple(text.argument, valid);
}

static bool would_ask(const Launch *launch, const Guard *guard, Access access)
{
	if (guard->effect != EFFECT_DEFAULT)
		return guard->effect == EFFECT_ASK;
	return guard->tool != TOOL_READ ||
	       !is_in_working_folder(launch->options, access.real ? access.real : access.path);
}

static bool hook_runs(const Launch *launch, const Hook *hook, const Guard *guard, Access access)
{
	if (!(hook->tools & TOOL_BIT(guard->tool)) ||
	    (strcmp(hook->event, "PermissionRequest") == 0 && !would_ask(launch, guard, access)))
		return false;
	return !hook->has_pattern || condition_matches(launch, hook, access.path) ||
	       (access.real && condition_matches(launch, hook, access.real));
}

/* The hooks chosen so far, each kind once. */
typedef struct {
	GPtrArray *hooks; /* NULL while there is none */
	bool has_original[MAX_HOOKS];
} Choice;

static void choose(Choice *choice, const Hook *hook)
{
	if (choice->has_original[hook->original])
		return;
	choice->has_original[hook->original] = true;
	if (!choice->hooks)
		choice->hooks = g_ptr_array_new();
	g_ptr_array_add(choice->hooks, (void *)hook);
}

Guard guard_find(const Launch *launch, Tool tool, Access access)
{
	Guard guard = find_verdict(launch, tool, access);
	Choice choice = { 0 };
	for (guint i = 0; i < launch->hooks->len && guard.effect != EFFECT_DENY; i++)
		if (hook_runs(launch, &g_array_index(launch->hooks, Hook, i), &guard, access))
			choose(&choice, &g_array_index(launch->hooks, Hook, i));
	guard.hooks = choice.hooks;
	return guard;
}

Guard guard_copy(const Guard *guard)
{
	if (guard->hooks)
		g_ptr_array_ref(guard->hooks);
	return *guard;
}

bool guard_equal(const Guard *a, const Guard *b)
{
	if (a->effect != b->effect || a->ground != b->ground || a->rule != b->rule)
		return false;
	if (!a->hooks || !b->hooks)
		return a->hooks == b->hooks;
	return a->hooks->len == b->hooks->len &&
	       memcmp(a->hooks->pdata, b->hooks->pdata, a->hooks->len * sizeof(void *)) == 0;
}

void guard_clear(Guard *guard)
{
	g_clear_pointer(&guard->hooks, g_ptr_array_unref);
}

static bool runs_at_launch(const Launch *launch, const Hook *hook)
{
	if (hook->condition)
		return false;
	if (launch->agent)
		return strcmp(hook->event, "SubagentStart") == 0 &&
		       hook_matcher_matches(hook->matcher, launch->agent->name);
	const char *occasion = launch->options->after_compact ? "compact" : "startup";
	return strcmp(hook->event, "UserPromptSubmit") == 0 ||
	       (strcmp(hook->event, "SessionStart") == 0 &&
		hook_matcher_matches(hook->matcher, occasion));
}

GPtrArray *guards_at_launch(const Launch *launch)
{
	Choice choice = { .hooks = g_ptr_array_new() };
	for (guint i = 0; i < launch->hooks->len; i++)
		if (runs_at_launch(launch, &g_array_index(launch->hooks, Hook, i)))
			choose(&choice, &g_array_index(launch->hooks, Hook, i));
	return choice.hooks;
}
