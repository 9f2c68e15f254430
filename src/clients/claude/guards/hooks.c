#include "hooks.h"

#include "../settings/json_file.h"
#include "../settings/schema.h"
#include "ctxfs/base/word_list.h"
#include "ctxfs/engine/privacy.h"
#include "ctxfs/syntax/credential.h"
#include "hook_command.h"

#include <string.h>

#define FATAL_EVENTS "PreToolUse PermissionRequest"
#define FILE_EVENTS FATAL_EVENTS " PostToolUse"

#define MAX_MATCHER_BYTES 4096

static bool is_absent_or(const cJSON *object, const char *key,
			 cJSON_bool (*has_type)(const cJSON *))
{
	return !json_get(object, key) || has_type(json_get(object, key));
}

static bool group_is_valid(const cJSON *group)
{
	return cJSON_IsArray(json_get(group, "hooks")) &&
	       is_absent_or(group, "matcher", cJSON_IsString);
}

bool hook_event_is_valid(const cJSON *event)
{
	const cJSON *group = NULL;
	cJSON_ArrayForEach (group, event) {
		if (!group_is_valid(group))
			return false;
		const cJSON *entry = NULL;
		cJSON_ArrayForEach (entry, json_get(group, "hooks"))
			if (!schema_hook_is_valid(entry))
				return false;
	}
	return cJSON_IsArray(event);
}

const cJSON *hooks_find_fatal_fault(const cJSON *events)
{
	if (!cJSON_IsObject(events))
		return NULL;
	const cJSON *event = NULL;
	cJSON_ArrayForEach (event, events)
		if (word_list_has(FATAL_EVENTS, event->string) && !cJSON_IsNull(event) &&
		    !hook_event_is_valid(event))
			return event;
	return NULL;
}

bool hook_event_is_about_a_tool(const char *event)
{
	return word_list_has(FILE_EVENTS " PostToolUseFailure PermissionDenied", event);
}

static bool matches_all(const char *matcher)
{
	return !matcher || !*matcher || strcmp(matcher, "*") == 0;
}

bool hook_matcher_is_list(const char *matcher)
{
	return !matcher[strspn(matcher, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_-,| ")];
}

static GRegex *compile_matcher(const char *matcher)
{
	/* PCRE takes inline flags and verbs, and JavaScript does not. */
	if (strlen(matcher) > MAX_MATCHER_BYTES || strstr(matcher, "(?i)") || strstr(matcher, "(*"))
		return NULL;
	g_autofree char *bounded = g_strconcat("(*LIMIT_MATCH=5000)", matcher, NULL);
	return g_regex_new(bounded, 0, 0, NULL);
}

bool hook_matcher_is_valid(const char *matcher)
{
	if (matches_all(matcher) || hook_matcher_is_list(matcher))
		return true;
	g_autoptr(GRegex) regex = compile_matcher(matcher);
	return regex != NULL;
}

bool hook_matcher_matches(const char *matcher, const char *subject)
{
	if (matches_all(matcher))
		return true;
	if (!hook_matcher_is_list(matcher)) {
		g_autoptr(GRegex) regex = compile_matcher(matcher);
		return regex && g_regex_match(regex, subject, 0, NULL);
	}
	g_auto(GStrv) names = g_strsplit_set(matcher, "|,", -1);
	for (char **name = names; *name; name++)
		if (strcmp(g_strstrip(*name), subject) == 0)
			return true;
	return false;
}

static Tools tools_of_group(const char *event, const char *matcher)
{
	Tools tools = 0;
	for (Tool tool = TOOL_READ; tool <= TOOL_WRITE && word_list_has(FILE_EVENTS, event); tool++)
		tools |= hook_matcher_matches(matcher, tool_name(tool)) ? TOOL_BIT(tool) : 0;
	return tools;
}

static void apply_condition(Hook *hook, const PatternBases *bases)
{
	hook->condition = member_string(hook->entry, "if");
	if (!hook->condition || !*hook->condition) {
		hook->condition = NULL;
		return;
	}
	g_auto(RuleText) text = rule_text_parse(hook->condition);
	hook->tools &= tools_named(text.name);
	hook->has_pattern =
		hook->tools && text.argument && *text.argument && strcmp(text.argument, "*") != 0;
	if (hook->has_pattern)
		hook->pattern = path_pattern_compile(text.argument, bases, true);
}

static bool are_duplicates(const Hook *one, const Hook *other)
{
	static const char *const keys[] = { "command", "type",   "args", "prompt",
					    "url",     "server", "tool" };
	for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
		const cJSON *a = json_get(one->entry, keys[i]);
		const cJSON *b = json_get(other->entry, keys[i]);
		if ((a || b) && !cJSON_Compare(a, b, true))
			return false;
	}
	return strcmp(one->event, other->event) == 0 &&
	       one->origin.plugin == other->origin.plugin &&
	       one->origin.is_managed == other->origin.is_managed &&
	       g_strcmp0(one->condition, other->condition) == 0;
}

static guint find_original(const Hooks *hooks, const Hook *hook)
{
	guint index = 0;
	while (index < hooks->len && !are_duplicates(&g_array_index(hooks, Hook, index), hook))
		index++;
	return index;
}

static char *describe_command(const Hook *hook)
{
	const char *type = member_string(hook->entry, "type");
	if (strcmp(type, "command") != 0)
		return g_strdup(type);
	if (hook->origin.is_withheld)
		return g_strdup(PRIVATE_TEXT);
	const char *command = member_string(hook->entry, "command");
	if (hook->origin.is_shared && !hook->origin.is_private)
		return credential_mask(text_of(command));
	return hook_command_name(hook->entry, hook->origin.plugin && !hook->origin.is_private);
}

static const char *quote(const Hook *hook, const char *text)
{
	return hook->origin.is_private && !matches_all(text) ? PRIVATE_TEXT : text;
}

static void add_group(Hooks *hooks, const cJSON *group, Hook common, const PatternBases *bases)
{
	common.group = group;
	common.matcher = member_string(group, "matcher");
	common.tools = tools_of_group(common.event, common.matcher);
	const cJSON *entry = NULL;
	cJSON_ArrayForEach (entry, json_get(group, "hooks")) {
		if (!schema_hook_is_valid(entry) || hooks->len == MAX_HOOKS)
			continue;
		Hook hook = common;
		hook.entry = entry;
		apply_condition(&hook, bases);
		hook.original = find_original(hooks, &hook);
		hook.shown = (GuardHook){ hook.event,
					  quote(&hook, hook.matcher),
					  quote(&hook, hook.condition),
					  describe_command(&hook),
					  hook.origin.file,
					  hook.origin.plugin };
		g_array_append_val(hooks, hook);
	}
}

static void hook_clear(void *data)
{
	Hook *hook = data;
	path_pattern_clear(&hook->pattern);
	g_free(hook->shown.command);
}

Hooks *hooks_new(void)
{
	Hooks *hooks = g_array_new(FALSE, FALSE, sizeof(Hook));
	g_array_set_clear_func(hooks, hook_clear);
	return hooks;
}

void hooks_add(Hooks *hooks, const cJSON *events, HookOrigin origin, const LaunchOptions *options)
{
	if (!cJSON_IsObject(events) || hooks_find_fatal_fault(events))
		return;
	PatternBases bases = { options->launch_dir, options->home, options->launch_dir, NULL };
	const cJSON *event = NULL;
	cJSON_ArrayForEach (event, events) {
		if (json_get(origin.replaced, event->string))
			continue;
		Hook common = { .origin = origin, .event = event->string };
		const cJSON *group = NULL;
		cJSON_ArrayForEach (group, event)
			if (cJSON_IsArray(event) && group_is_valid(group) && hooks->len < MAX_HOOKS)
				add_group(hooks, group, common, &bases);
	}
}
