/* Hooks that never run. */
#include "checks.h"

#include "../launch.h"
#include "ctxfs/base/word_list.h"
#include "path_patterns.h"

#include <string.h>

/* The client has others, and MCP servers add more, so a strange name is no finding. */
static const char *const tools[] = {
	"Agent", "Bash",  "Edit",     "Glob",      "Grep",  "NotebookEdit",
	"Read",  "Skill", "WebFetch", "WebSearch", "Write",
};
static const char *const events[] = {
	"Notification", "PermissionRequest", "PostToolUse",  "PostToolUseFailure",
	"PreCompact",   "PreToolUse",        "SessionEnd",   "SessionStart",
	"Stop",         "SubagentStart",     "SubagentStop", "UserPromptSubmit",
};

/* The name that `word` is in other letter case, or NULL. */
static const char *find_miscased(const char *word, const char *const *names, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (g_ascii_strcasecmp(word, names[i]) == 0 && strcmp(word, names[i]) != 0)
			return names[i];
	return NULL;
}

const char *find_miscased_event(const char *name)
{
	return find_miscased(name, events, G_N_ELEMENTS(events));
}

static bool list_can_match(const char *matcher)
{
	g_auto(GStrv) names = g_strsplit_set(matcher, "|,", -1);
	for (char **name = names; *name; name++)
		if (*g_strstrip(*name) && !strchr(*name, ' ') && strcmp(*name, "MultiEdit") != 0 &&
		    !find_miscased(*name, tools, G_N_ELEMENTS(tools)))
			return true;
	return false;
}

/* Whether a matcher that takes no known tool is rather about a command or a path. */
static bool is_about_arguments(const char *matcher)
{
	bool starts_as_rule = false;
	for (size_t i = 0; i < G_N_ELEMENTS(tools); i++) {
		if (hook_matcher_matches(matcher, tools[i]))
			return false;
		starts_as_rule |= g_str_has_prefix(matcher, tools[i]) &&
				  text_is_one_of(matcher[strlen(tools[i])], "(:");
	}
	return starts_as_rule || strchr(matcher, '/') || strstr(matcher, "\\.");
}

/* It quotes nothing of the hook, which may be someone's own. */
static Finding *report_hook(Checker *checker, const Hook *hook, const cJSON *member,
			    const char *fault, const char *fix)
{
	return checker_report(checker, FINDING_HOOK_DEAD, hook->origin.file,
			      json_range_of(hook->origin.json, member).line,
			      display_printf("this %s hook never runs: %s", hook->event, fault),
			      g_strdup(fix));
}

static void check_matcher(Checker *checker, const Hook *hook)
{
	const char *matcher = hook->matcher;
	const cJSON *member = json_get(hook->group, "matcher");
	if (is_about_arguments(matcher))
		report_hook(checker, hook, member, "a matcher sees only the tool's name",
			    "keep the name in \"matcher\", and put a rule such as Edit(*.ts) in "
			    "the hook's \"if\"");
	else if (!hook_matcher_is_valid(matcher))
		report_hook(checker, hook, member, "the matcher is not a valid regular expression",
			    "name tools, as in \"Edit|Write\"; a path pattern belongs in the "
			    "hook's \"if\"");
	else if (hook_matcher_is_list(matcher) && !list_can_match(matcher))
		report_hook(checker, hook, member, "the matcher names no tool",
			    "write exact names, split by |, as in \"Edit|Write\"");
}

static void check_condition(Checker *checker, const Hook *hook)
{
	const cJSON *member = json_get(hook->entry, "if");
	g_auto(RuleText) text = rule_text_parse(hook->condition);
	Defect defect = hook->has_pattern ? path_pattern_find_defect(checker, text.name,
								     text.argument, &hook->pattern)
					  : (Defect){ 0 };
	g_autofree char *fix = defect.fix;
	g_autofree char *unless_ignored = defect.unless_ignored;
	if (!hook_event_is_about_a_tool(hook->event))
		report_hook(checker, hook, member, "\"if\" is only for events about a tool",
			    "remove the \"if\"");
	else if (!text.name || strpbrk(text.name, "|, *") ||
		 !hook_matcher_matches(hook->matcher, text.name))
		report_hook(checker, hook, member,
			    "\"if\" must name one tool that the matcher takes",
			    "give each tool a hook with an \"if\" of its own");
	else if (defect.fault)
		checker_excuse_if_ignored(checker,
					  report_hook(checker, hook, member, defect.fault, fix),
					  unless_ignored);
}

static void check_events(Checker *checker, const SettingsFile *file)
{
	const cJSON *hooks = json_get(file->json->root, "hooks");
	const cJSON *event = NULL;
	cJSON_ArrayForEach (event, hooks) {
		const char *meant = event->string ? find_miscased_event(event->string) : NULL;
		if (meant)
			checker_report(
				checker, FINDING_HOOK_DEAD, file->path,
				setting_cause((Setting){ event, file }).line,
				display_printf(
					"hooks for %s never run: event names are case-sensitive",
					event->string),
				g_strdup_printf("write \"%s\"", meant));
		else if (event->string && g_ascii_isupper(*event->string) &&
			 !hook_event_is_valid(event))
			checker_report(
				checker, FINDING_HOOK_DEAD, file->path,
				setting_cause((Setting){ event, file }).line,
				display_printf(
					"a hook for %s is not valid, so Claude Code drops it",
					event->string),
				g_strdup("write [{\"hooks\": [{\"type\": \"command\", \"command\": "
					 "\"...\"}]}]"));
	}
}

void check_hooks(Checker *checker)
{
	const ClaudeState *state = claude_state(checker->launch);
	const Hooks *hooks = state->policy->hooks;
	for (guint i = 0; i < hooks->len; i++) {
		const Hook *hook = &g_array_index(hooks, Hook, i);
		if (hook->matcher && *hook->matcher && hook_event_is_about_a_tool(hook->event))
			check_matcher(checker, hook);
		if (hook->condition)
			check_condition(checker, hook);
	}
	for (guint i = 0; i < state->config->settings->len; i++)
		check_events(checker, state->config->settings->pdata[i]);
}
