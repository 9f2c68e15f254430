/* Hooks that never run, or not when they seem to, for their event, matcher or `if`. */
#include "checks.h"

#include "../launch.h"
#include "../settings/schema.h"
#include "ctxfs/base/word_list.h"
#include "ctxfs/engine/any_name.h"
#include "path_patterns.h"
#include "spelling.h"

#include <string.h>

#define MAX_NAMES 100 /* that are looked at in one matcher */

/* Those that a matcher is likely to mistake for the start of a rule. */
static const char *const tools[] = {
	"Agent", "Bash",  "Edit",     "Glob",      "Grep",  "NotebookEdit",
	"Read",  "Skill", "WebFetch", "WebSearch", "Write",
};

/* What the matcher of an event is held against, where that is one of a few words. */
static const struct {
	const char *events, *subjects;
} occasions[] = {
	{ "SessionStart", "startup resume clear compact fork" },
	{ "SessionEnd", "clear resume logout prompt_input_exit bypass_permissions_disabled other" },
	{ "Setup", "init maintenance" },
	{ "PreCompact PostCompact", "manual auto" },
	{ "Notification",
	  "permission_prompt idle_prompt auth_success elicitation_dialog elicitation_url_dialog "
	  "elicitation_complete elicitation_response agent_needs_input agent_completed" },
	{ "ConfigChange", "user_settings project_settings local_settings policy_settings skills" },
	{ "DirectoryAdded", "slash_command register_repo_root" },
	{ "StopFailure", "rate_limit overloaded authentication_failed oauth_org_not_allowed "
			 "billing_error invalid_request model_not_found server_error "
			 "max_output_tokens unknown" },
	{ "InstructionsLoaded", "session_start nested_traversal path_glob_match include compact" },
};

#define EVENTS_WITHOUT_MATCHER                                                                     \
	"CwdChanged MessageDisplay PostToolBatch Stop TaskCompleted TaskCreated TeammateIdle "     \
	"UserPromptSubmit WorktreeCreate WorktreeRemove"

/* Events of other tools, and those that people expect; each with the event that does the job. */
static const struct {
	const char *written; /* in lower case */
	const char *meant;
} foreign_events[] = {
	{ "beforetool beforetooluse pretool pretoolcall preedit prewrite precommit pre-commit "
	  "beforeshellexecution beforereadfile",
	  "PreToolUse" },
	{ "aftertool aftertooluse posttool posttoolcall postedit postwrite postcommit "
	  "afterfileedit",
	  "PostToolUse" },
	{ "beforesubmitprompt userpromptsubmitted", "UserPromptSubmit" },
	{ "start startup onstart", "SessionStart" },
};

/* A new string with the event that `name` was meant as; NULL if it is one, or is not near one. */
static char *find_meant_event(const char *name)
{
	if (schema_is_hook_event(name))
		return NULL;
	for (size_t i = 0; i < G_N_ELEMENTS(foreign_events); i++)
		if (word_list_has_any_case(foreign_events[i].written, name))
			return g_strdup(foreign_events[i].meant);
	g_autofree char *events = schema_names_in("hooks");
	return spelling_find_meant(events, name);
}

bool hook_event_is_miswritten(const char *name)
{
	g_autofree char *meant = find_meant_event(name);
	return meant != NULL;
}

/* A new string with the matcher that `name` was meant as; NULL if it may name a tool. */
static char *correct_tool_name(const char *name)
{
	if (g_str_has_prefix(name, "mcp__") && !strstr(name + strlen("mcp__"), "__"))
		return g_strconcat(name, "__.*", NULL);
	if (strcmp(name, "MultiEdit") == 0) /* which the client no longer has */
		return g_strdup("Edit");
	char *meant = spelling_find_tool(name);
	return meant || !strchr(name, ' ') ? meant : g_strdelimit(g_strdup(name), " ", '|');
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
	return checker_report_at(checker, FINDING_HOOK_DEAD, hook->origin.file,
				 json_range_of(hook->origin.json, member),
				 display_printf("this %s hook never runs: %s", hook->event, fault),
				 g_strdup(fix));
}

/* The same for a hook that runs, but not when its matcher says. Takes over both strings. */
static void report_matcher(Checker *checker, const Hook *hook, char *message, char *fix)
{
	checker_report_at(checker, FINDING_HOOK_MATCHER, hook->origin.file,
			  json_range_of(hook->origin.json, json_get(hook->group, "matcher")),
			  message, fix);
}

/* The client has more tools, and MCP servers add others, so a strange name is no finding. */
static void check_tool_list(Checker *checker, const Hook *hook)
{
	g_auto(GStrv) names = g_strsplit_set(hook->matcher, "|,", MAX_NAMES);
	g_autofree char *missed = NULL;
	bool can_match = false;
	for (char **name = names; *name; name++) {
		g_autofree char *meant = correct_tool_name(g_strstrip(*name));
		can_match |= **name && !meant;
		if (meant && !missed && strcmp(*name, "MultiEdit") != 0 &&
		    !hook_matcher_matches(hook->matcher, meant))
			missed = g_steal_pointer(&meant);
	}
	g_autofree char *fix =
		missed && !strchr(missed, '|')
			? display_printf("write \"%s\"", missed)
			: g_strdup("write exact names, split by |, as in \"Edit|Write\"");
	if (!can_match)
		report_hook(checker, hook, json_get(hook->group, "matcher"),
			    "the matcher names no tool", fix);
	else if (missed)
		report_matcher(checker, hook,
			       g_strdup_printf("a name in this %s hook's matcher is no tool's",
					       hook->event),
			       g_steal_pointer(&fix));
}

static void check_tool_matcher(Checker *checker, const Hook *hook)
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
	else if (hook_matcher_is_list(matcher))
		check_tool_list(checker, hook);
}

static void check_occasion(Checker *checker, const Hook *hook, const char *subjects)
{
	g_auto(GStrv) list = g_strsplit(subjects, " ", -1);
	bool is_mistake = spelling_is_tool(hook->matcher);
	for (char **subject = list; *subject; subject++) {
		if (hook_matcher_matches(hook->matcher, *subject))
			return;
		is_mistake |= spelling_is_near(hook->matcher, *subject);
	}
	g_autofree char *choices = g_strjoinv(", ", list);
	g_autofree char *fix = g_strconcat("remove the matcher, or choose from ", choices, NULL);
	if (is_mistake)
		report_hook(checker, hook, json_get(hook->group, "matcher"),
			    "the matcher takes none of this event's occasions", fix);
	else /* a newer client may have more */
		report_matcher(checker, hook,
			       g_strdup_printf("this %s hook's matcher takes none of the event's "
					       "known occasions",
					       hook->event),
			       g_steal_pointer(&fix));
}

/* An agent of that name may be someone's own, so only a near miss counts. */
static void check_agent_name(Checker *checker, const Hook *hook)
{
	const Agents *agents = claude_state(checker->launch)->agents;
	const char *meant = NULL;
	for (guint i = 0; agents && i < agents->len; i++) {
		const Agent *agent = &g_array_index(agents, Agent, i);
		if (hook_matcher_matches(hook->matcher, agent->name))
			return;
		if (spelling_is_near(hook->matcher, agent_shown_name(agent)))
			meant = agent_shown_name(agent);
	}
	if (meant)
		report_matcher(
			checker, hook,
			g_strdup_printf("this %s hook's matcher names no agent", hook->event),
			display_printf("write \"%s\"", meant));
}

static void check_matcher(Checker *checker, const Hook *hook)
{
	if (hook_event_is_about_a_tool(hook->event)) {
		check_tool_matcher(checker, hook);
	} else if (word_list_has(EVENTS_WITHOUT_MATCHER, hook->event)) {
		if (!hook_matcher_matches(hook->matcher, ANY_NAME))
			report_matcher(
				checker, hook,
				g_strdup_printf("%s has no matcher, so this hook runs every "
						"time",
						hook->event),
				g_strdup("remove the matcher, and have the hook test its input"));
	} else if (!hook_matcher_is_valid(hook->matcher) &&
		   strcmp(hook->event, "FileChanged") != 0) {
		report_hook(checker, hook, json_get(hook->group, "matcher"),
			    "the matcher is not a valid regular expression",
			    "write exact names, split by |");
	} else if (word_list_has("SubagentStart SubagentStop", hook->event)) {
		check_agent_name(checker, hook);
	} else {
		for (size_t i = 0; i < G_N_ELEMENTS(occasions); i++)
			if (word_list_has(occasions[i].events, hook->event))
				check_occasion(checker, hook, occasions[i].subjects);
	}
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

void check_hook_events(Checker *checker, const char *file, const JsonDocument *json,
		       const cJSON *hooks)
{
	const cJSON *event = NULL;
	cJSON_ArrayForEach (event, hooks) {
		g_autofree char *meant = event->string ? find_meant_event(event->string) : NULL;
		if (meant)
			checker_report_at(
				checker, FINDING_HOOK_DEAD, file, json_key_range_of(json, event),
				display_printf("hooks for %s never run: there is no event of "
					       "exactly that name",
					       event->string),
				g_strdup_printf("write \"%s\"", meant));
		else if (event->string && g_ascii_isupper(*event->string) &&
			 !hook_event_is_valid(event))
			checker_report_at(
				checker, FINDING_HOOK_DEAD, file, json_key_range_of(json, event),
				display_printf(
					"a hook for %s is not valid, so Claude Code drops it",
					event->string),
				g_strdup("write [{\"hooks\": [{\"type\": \"command\", \"command\": "
					 "\"...\"}]}]"));
	}
}

/* Whether it is of an event that exists, and not in a plugin's file that is private or not ours. */
static bool is_checked(const Checker *checker, const Hook *hook)
{
	return schema_is_hook_event(hook->event) &&
	       (!hook->shown.plugin ||
		(!hook->origin.is_private && checker_is_shared(checker, hook->origin.file)));
}

void check_each_hook(Checker *checker, const Hooks *hooks)
{
	for (guint i = 0; i < hooks->len; i++) {
		const Hook *hook = &g_array_index(hooks, Hook, i);
		if (!is_checked(checker, hook))
			continue;
		if (hook->matcher && *hook->matcher)
			check_matcher(checker, hook);
		if (hook->condition)
			check_condition(checker, hook);
		check_hook_script(checker, hook);
	}
}

void check_hooks(Checker *checker)
{
	const ClaudeState *state = claude_state(checker->launch);
	check_each_hook(checker, state->policy->hooks);
	for (guint i = 0; i < state->config->settings->len; i++) {
		const SettingsFile *file = state->config->settings->pdata[i];
		check_hook_events(checker, file->path, file->json->document,
				  json_get(file->json->root, "hooks"));
	}
	for (guint i = 0; state->agents && i < state->agents->len; i++) {
		const Agent *agent = &g_array_index(state->agents, Agent, i);
		if (agent->hooks)
			check_hook_events(checker, agent->definition->file, agent->hooks,
					  agent->hooks->root);
	}
}
