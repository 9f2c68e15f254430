/* Hooks in the front matter of skills and commands. They run only once the skill has been used. */
#include "checks.h"

#include "../launch.h"
#include "../names.h"
#include "ctxfs/engine/privacy.h"

/*
 * Whether it is a skill or command with hooks that can be used, and that the user may be told of.
 * The paths in one with a qualifier may be meant for a launch in its own folder.
 */
static bool is_checked(const Checker *checker, const Decision *skill)
{
	return (skill->kind == KIND_SKILL || skill->kind == KIND_COMMAND) && skill->name &&
	       skill->document && document_field(skill->document, "hooks") && !skill->twin &&
	       !skill->qualifier && skill->code != DECISION_SHADOWED &&
	       skill->code != DECISION_TOO_LARGE &&
	       !privacy_withholds_patterns(checker->options, skill) &&
	       (!skill->plugin || checker_is_shared(checker, skill->real));
}

/* A new string with what CLAUDE_PLUGIN_ROOT is for the hooks of `skill`; NULL if it is not set. */
static char *find_root(const Plugins *plugins, const Decision *skill)
{
	for (guint i = 0; i < plugins->len; i++) {
		const Plugin *plugin = plugins->pdata[i];
		if (plugin->name == skill->plugin)
			return g_strdup(plugin->decision->file);
	}
	return name_is_skill(skill->file) ? g_path_get_dirname(skill->file) : NULL;
}

/* Reports what keeps all the `hooks` of `skill` from running, and returns whether anything does. */
static bool report_all_off(Checker *checker, const Decision *skill, const JsonDocument *hooks)
{
	int line = front_matter_key_line(skill->document->front_matter, "hooks");
	Cause off = policy_find_skill_hooks_switch(claude_state(checker->launch)->policy, skill);
	const cJSON *fatal = hooks_find_fatal_fault(hooks->root);
	if (skill->plugin && !name_is_skill(skill->file))
		checker_report(checker, FINDING_HOOK_DEAD, skill->real, line,
			       g_strdup("the hooks of a plugin's command never run"),
			       g_strdup("make it a skill: move it to skills/NAME/" SKILL_MD));
	else if (fatal || cJSON_IsArray(hooks->root))
		checker_report(
			checker, FINDING_HOOK_DEAD, skill->real,
			fatal ? json_key_range_of(hooks, fatal).line : line,
			g_strdup_printf(
				"a hook of this %s is not valid, so Claude Code drops them all",
				kind_name(skill->kind)),
			g_strdup("write EVENT: [{hooks: [{type: command, command: ...}]}]"));
	else if (off.file)
		checker_report(checker, FINDING_HOOK_OFF, skill->real, line,
			       policy_describe_hooks_off(checker->options, off),
			       g_strdup(HOOKS_OFF_REMEDY));
	else
		return false;
	return true;
}

/* Returns how many hooks it has checked one by one. */
static size_t check_skill(Checker *checker, const Decision *skill)
{
	g_autoptr(JsonDocument) json =
		json_document_from_yaml(document_field(skill->document, "hooks"));
	/* Other tools keep plain words under this key. */
	const cJSON *first = json->root->child;
	bool has_hooks = cJSON_IsArray(json->root) ? cJSON_IsObject(first) : first != NULL;
	if (!has_hooks || report_all_off(checker, skill, json))
		return 0;

	g_autofree char *root = find_root(claude_state(checker->launch)->plugins, skill);
	g_autoptr(GArray) hooks = hooks_new();
	hooks_add(hooks, json->root, (HookOrigin){ skill->real, json, .root = root },
		  checker->options);
	check_hook_events(checker, skill->real, json, json->root);
	check_each_hook(checker, hooks);
	return hooks->len;
}

void check_skill_hooks(Checker *checker)
{
	const GPtrArray *decisions = checker->inventory->decisions;
	size_t checked = 0;
	for (guint i = 0; i < decisions->len && checked < MAX_HOOKS; i++)
		if (is_checked(checker, decisions->pdata[i]))
			checked += check_skill(checker, decisions->pdata[i]);
}
