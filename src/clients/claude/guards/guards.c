#include "guards.h"

#include "../names.h"
#include "ctxfs/base/path.h"
#include "ctxfs/base/word_list.h"

#include <string.h>

static const char *const protected_folders[] = {
	"/.git/",   "/.claude/",       "/.vscode/", "/.idea/", "/.husky/",
	"/.cargo/", "/.devcontainer/", "/.yarn/",   "/.mvn/",  "/.config/git/",
};
static const char protected_files[] = MCP_CONFIG
	" " GLOBAL_CONFIG " .gitconfig .gitmodules .ripgreprc .bashrc .bash_profile"
	" .bash_login .bash_logout .bash_aliases .zshrc .zprofile .zshenv .zlogin .zlogout .profile"
	" .envrc .npmrc .yarnrc .yarnrc.yml .pnp.cjs .pnp.loader.mjs .pnpmfile.cjs bunfig.toml"
	" .bunfig.toml .bazelrc .bazelversion .bazeliskrc .pre-commit-config.yaml lefthook.yml"
	" lefthook.yaml .lefthook.yml .lefthook.yaml gradle-wrapper.properties"
	" maven-wrapper.properties .devcontainer.json pyrightconfig.json";

static bool is_protected(const char *path)
{
	g_autofree char *lower = g_ascii_strdown(path, -1);
	for (const char *at = lower; (at = strstr(at, "/.")); at++) {
		if (g_str_has_prefix(at, "/" WORKTREES_FOLDER "/") ||
		    (g_str_has_prefix(at, "/" DOT_CLAUDE "/agent-memory/") &&
		     g_str_has_suffix(at, ".md")))
			continue;
		for (size_t i = 0; i < G_N_ELEMENTS(protected_folders); i++)
			if (g_str_has_prefix(at, protected_folders[i]))
				return true;
	}
	return word_list_has(protected_files, path_name(lower));
}

/* Patterns are written for Read and Edit alone; Edit's cover Write. */
static const PermissionRule *find_rule(const Policy *policy, Effect effect, Tool tool,
				       Access access)
{
	const PermissionRule *bare = permissions_find_bare(policy->permissions, effect, tool);
	return bare ? bare
		    : permissions_find(policy->permissions, effect,
				       tool == TOOL_READ ? TOOL_READ : TOOL_EDIT, access.path,
				       access.real);
}

static Guard by_setting(Tool tool, const GuardRule *rule)
{
	if (!rule)
		return (Guard){ .tool = tool_name(tool) };
	return (Guard){ tool_name(tool), rule->effect, GROUND_RULE, .rule = rule };
}

static Guard by_rule(Tool tool, const PermissionRule *rule)
{
	return by_setting(tool, rule ? &rule->shown : NULL);
}

const PermissionRule *guards_find_deny_rule(const Policy *policy, Tool tool, Access access)
{
	const PermissionRule *rule = find_rule(policy, EFFECT_DENY, tool, access);
	if (!rule && tool != TOOL_READ)
		rule = find_rule(policy, EFFECT_DENY, TOOL_READ, access);
	return rule;
}

const PermissionRule *guards_find_denial_of_sample(const Policy *policy, Tool tool,
						   const char *pattern, const char *filler)
{
	const LaunchOptions *options = policy->config->options;
	g_autoptr(GString) sample = g_string_new(pattern);
	g_string_replace(sample, "**", "*", 0);
	g_string_replace(sample, "*", filler, 0);
	bool from_home = g_str_has_prefix(pattern, "~/");
	bool from_root = g_str_has_prefix(pattern, "//");
	const char *base = from_home ? options->home : options->launch_dir;
	g_autofree char *path = path_resolve(
		from_root ? "/" : base, sample->str + strspn(sample->str, from_home ? "~/" : "/"));
	return guards_find_deny_rule(policy, tool, (Access){ path, NULL });
}

static Guard find_plain_denial(const Policy *policy, Tool tool, Access access)
{
	if (!(policy->tools & TOOL_BIT(tool)))
		return (Guard){ tool_name(tool), EFFECT_DENY, .ground = GROUND_NO_TOOL };
	const PermissionRule *rule = guards_find_deny_rule(policy, tool, access);
	return rule ? by_rule(tool, rule)
		    : by_setting(tool, working_folders_find_bar(policy->folders, tool, access));
}

static bool is_protected_by_any_name(Access access)
{
	return is_protected(access.path) || (access.real && is_protected(access.real));
}

/* A pattern that lets a path be edited unasked lets it be read too. */
static const PermissionRule *find_grant_by_editing(const Policy *policy, Access access)
{
	const PermissionRule *rule = permissions_find(policy->permissions, EFFECT_ALLOW, TOOL_EDIT,
						      access.path, access.real);
	bool is_overruled = rule && (find_rule(policy, EFFECT_DENY, TOOL_EDIT, access) ||
				     find_rule(policy, EFFECT_ASK, TOOL_EDIT, access) ||
				     is_protected_by_any_name(access));
	return is_overruled ? NULL : rule;
}

static Guard find_by_rules(const Policy *policy, Tool tool, Access access)
{
	Guard guard = find_plain_denial(policy, tool, access);
	if (!guard.ground)
		guard = by_rule(tool, find_rule(policy, EFFECT_ASK, tool, access));
	if (guard.ground)
		return guard;
	if (tool != TOOL_READ && is_protected_by_any_name(access))
		return (Guard){ tool_name(tool), EFFECT_ASK, .ground = GROUND_PROTECTED };

	const PermissionRule *rule = find_rule(policy, EFFECT_ALLOW, tool, access);
	if (!rule && tool == TOOL_READ)
		rule = find_grant_by_editing(policy, access);
	if (!rule && tool == TOOL_READ)
		return by_setting(tool, working_folders_find_grant(policy->folders, access));
	return by_rule(tool, rule);
}

static bool would_ask(const Policy *policy, Tool tool, Effect effect, Access access)
{
	if (effect != EFFECT_DEFAULT)
		return effect == EFFECT_ASK;
	return tool != TOOL_READ || !working_folders_of_options_hold(policy->folders, access);
}

static Guard find_verdict(const Policy *policy, Tool tool, Access access)
{
	Guard guard = find_by_rules(policy, tool, access);
	if (policy->no_prompts.effect != EFFECT_DENY || guard.effect == EFFECT_DENY)
		return guard;
	bool asks = would_ask(policy, tool, guard.effect, access);
	if (!asks && tool == TOOL_EDIT) /* an edit reads first */
		asks = would_ask(policy, TOOL_READ, find_by_rules(policy, TOOL_READ, access).effect,
				 access);
	return asks ? by_setting(tool, &policy->no_prompts) : guard;
}

Guard guards_find_denial(const Policy *policy, Tool tool, Access access)
{
	if (policy->no_prompts.effect != EFFECT_DENY)
		return find_plain_denial(policy, tool, access);
	Guard guard = find_verdict(policy, tool, access);
	return guard.effect == EFFECT_DENY ? guard : by_setting(tool, NULL);
}

bool guards_deny_reading_by_rules_alone(const Policy *policy)
{
	return policy->tools & TOOL_BIT(TOOL_READ) &&
	       policy->folders->read_bar.effect != EFFECT_DENY &&
	       policy->no_prompts.effect != EFFECT_DENY;
}

static bool condition_matches(const Policy *policy, const Hook *hook, const char *path)
{
	if (hook->pattern.has_prefix || path_below(policy->config->options->launch_dir, path))
		return path_pattern_matches(&hook->pattern, path);
	g_auto(RuleText) text = rule_text_parse(hook->condition);
	g_autofree char *valid = g_utf8_make_valid(path, -1);
	return g_pattern_match_simple(text.argument, valid);
}

static bool hook_runs(const Policy *policy, const Hook *hook, Tool tool, Effect effect,
		      Access access)
{
	if (!(hook->tools & TOOL_BIT(tool)) || (strcmp(hook->event, "PermissionRequest") == 0 &&
						!would_ask(policy, tool, effect, access)))
		return false;
	return !hook->has_pattern || condition_matches(policy, hook, access.path) ||
	       (access.real && condition_matches(policy, hook, access.real));
}

/* The hooks chosen so far, each kind once. */
typedef struct {
	GPtrArray *hooks; /* NULL while there is none */
	bool has_original[MAX_HOOKS];
} Choice;

static void choose(Choice *choice, const Hook *hook)
{
	if (hook->origin.is_idle || choice->has_original[hook->original])
		return;
	choice->has_original[hook->original] = true;
	if (!choice->hooks)
		choice->hooks = g_ptr_array_new();
	g_ptr_array_add(choice->hooks, (void *)&hook->shown);
}

Guard guards_find(const Policy *policy, Tool tool, Access access)
{
	Guard guard = find_verdict(policy, tool, access);
	Choice choice = { 0 };
	for (guint i = 0; i < policy->hooks->len && guard.effect != EFFECT_DENY; i++)
		if (hook_runs(policy, &g_array_index(policy->hooks, Hook, i), tool, guard.effect,
			      access))
			choose(&choice, &g_array_index(policy->hooks, Hook, i));
	guard.hooks = choice.hooks;
	return guard;
}

static bool runs_at_launch(const Launch *launch, const char *subagent, const Hook *hook)
{
	if (hook->condition)
		return false;
	if (subagent)
		return strcmp(hook->event, "SubagentStart") == 0 &&
		       hook_matcher_matches(hook->matcher, subagent);
	const char *occasion = launch->options->after_compact ? "compact" : "startup";
	return strcmp(hook->event, "UserPromptSubmit") == 0 ||
	       (strcmp(hook->event, "SessionStart") == 0 &&
		hook_matcher_matches(hook->matcher, occasion));
}

void guards_add_launch_hooks(Launch *launch, const Policy *policy, const char *subagent)
{
	if (config_find_mode(policy->config, MODE_BARE).text)
		return;
	Choice choice = { .hooks = launch->hooks };
	for (guint i = 0; i < policy->hooks->len; i++)
		if (runs_at_launch(launch, subagent, &g_array_index(policy->hooks, Hook, i)))
			choose(&choice, &g_array_index(policy->hooks, Hook, i));
}
