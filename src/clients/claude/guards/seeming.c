#include "seeming.h"

#include "ctxfs/base/text.h"

#include "../unread/unused.h"
#include "ctxfs/base/display.h"
#include "ctxfs/base/path.h"
#include "ctxfs/base/word_list.h"
#include "ctxfs/engine/any_name.h"
#include "ctxfs/engine/privacy.h"
#include "guards.h"

#include <string.h>

#define MAX_GUARDS 200 /* each is tried on every path */
#define MAX_IGNORE_BYTES (1 << 20)
#define MAX_RULES_NAMED 3

#define IGNORE_KEYS "ignorePatterns ignore ignoreFiles ignorePaths excludePatterns exclude"

typedef struct {
	Collector *collector;
	const Policy *policy;
	SeemingGuards *guards;
} Search;

bool ignore_key_is_known(const char *key)
{
	return word_list_has(IGNORE_KEYS, key);
}

static void guard_free(void *data)
{
	SeemingGuard *guard = data;
	path_pattern_clear(&guard->seems);
	g_free(guard);
}

/* `pattern` is that of a rule which would do what `cause` seems to. */
static void add_guard(Search *search, DecisionCode code, Cause cause, Tool tool,
		      const char *pattern)
{
	if (search->guards->len == MAX_GUARDS)
		return;
	const LaunchOptions *options = search->collector->options;
	PatternBases bases = { options->launch_dir, options->home, options->launch_dir, NULL };
	g_autofree char *remedy =
		g_strdup_printf("add \"%s(%s)\" to permissions.deny", tool_name(tool), pattern);
	const char *file = collector_keep(search->collector, cause.file);
	SeemingGuard *guard = g_new(SeemingGuard, 1);
	*guard = (SeemingGuard){
		{ code, .kind = KIND_SETTINGS, .file = file, .spelled = file,
		  .cause = { collector_keep(search->collector, cause.text), file, cause.line },
		  .remedy = collector_keep(search->collector, remedy) },
		tool,
		path_pattern_compile(pattern, &bases, false),
	};
	g_ptr_array_add(search->guards, guard);
}

/* Whether deny rules do what one with `pattern` would, for a file of that name or in that folder.
 */
static bool is_covered(const Policy *policy, Tool tool, const char *pattern)
{
	g_autofree char *rule = g_strdup_printf("%s(%s)", tool_name(tool), pattern);
	for (guint i = 0; i < policy->permissions->len; i++) {
		const PermissionRule *other =
			&g_array_index(policy->permissions, PermissionRule, i);
		if (other->shown.effect == EFFECT_DENY &&
		    strcmp(other->setting.value->valuestring, rule) == 0)
			return true;
	}
	g_autofree char *inside = g_strconcat(pattern, "/*", NULL);
	return guards_find_denial_of_sample(policy, tool, pattern, ANY_NAME) ||
	       guards_find_denial_of_sample(policy, tool, inside, ANY_NAME);
}

/* Adds one line of an ignore file. Appends its rule to `rules`, unless that is in force. */
static void add_ignored(Search *search, Cause line, GPtrArray *rules)
{
	if (!*line.text || strchr("#!", *line.text) || rules->len == MAX_GUARDS)
		return;
	/* Outside the project's files, one slash would start at another folder. */
	bool needs_dot =
		*line.text == '/' && !path_below(search->collector->options->launch_dir, line.file);
	g_autofree char *pattern = g_strconcat(needs_dot ? "." : "", line.text,
					       g_str_has_suffix(line.text, "/") ? "**" : "", NULL);
	if (is_covered(search->policy, TOOL_READ, pattern))
		return;
	add_guard(search, DECISION_ONLY_IGNORED, line, TOOL_READ, pattern);
	g_ptr_array_add(rules, g_strdup_printf("\"Read(%s)\"", pattern));
}

/* Reports the list of ignored paths at `list`, whose text is the reason, if it needs `rules`. */
static void report_list(Search *search, DecisionCode code, Cause list, const GPtrArray *rules)
{
	if (rules->len == 0)
		return;
	g_autoptr(GString) remedy = g_string_new("add ");
	for (guint i = 0; i < MIN(rules->len, MAX_RULES_NAMED); i++)
		g_string_append_printf(remedy, "%s%s", i ? ", " : "", (char *)rules->pdata[i]);
	g_string_append(remedy, " to permissions.deny in the settings");
	if (rules->len > MAX_RULES_NAMED)
		g_string_append_printf(
			remedy, ", and the like for %s",
			display_count(rules->len - MAX_RULES_NAMED, "more pattern").text);
	decide_unused(search->collector, code, list, remedy->str);
}

static void *read_text(GBytes *bytes)
{
	return text_decode(bytes);
}

static void add_ignore_file(Search *search, DecisionCode code, const char *name)
{
	static const SourceReader reader = { MAX_IGNORE_BYTES, read_text,
					     .unref = (GDestroyNotify)g_bytes_unref };
	const LaunchOptions *options = search->collector->options;
	g_autofree char *path = path_join(options->launch_dir, name);
	const SourceFile *found = source_find(search->collector->source, path);
	if (found->type != SOURCE_FILE || privacy_of_path(options, found->path) != PRIVACY_NONE)
		return;
	GBytes *text = source_load(search->collector->source, found, &reader, NULL);
	g_autoptr(GPtrArray) rules = g_ptr_array_new_with_free_func(g_free);
	Span rest = text ? text_skip_bom(text_span(text)) : text_of("");
	Span line;
	for (int number = 1; number <= 10 * MAX_GUARDS && text_next_line(&rest, &line); number++) {
		g_autofree char *pattern = g_strstrip(g_strndup(line.data, line.length));
		add_ignored(search, (Cause){ pattern, path, number }, rules);
	}
	report_list(
		search, code,
		(Cause){ "Claude Code does not read this file, so it protects nothing", path, 0 },
		rules);
}

static void add_ignore_keys(Search *search, const SettingsFile *file, const cJSON *holder)
{
	const cJSON *list = NULL;
	cJSON_ArrayForEach (list, holder) {
		if (!list->string || !ignore_key_is_known(list->string) || !cJSON_IsArray(list))
			continue;
		g_autoptr(GPtrArray) rules = g_ptr_array_new_with_free_func(g_free);
		Setting item = { .file = file };
		cJSON_ArrayForEach (item.value, list)
			if (cJSON_IsString(item.value))
				add_ignored(search, setting_cause(item), rules);
		g_autofree char *reason = g_strdup_printf(
			"Claude Code does not read the key \"%s\", so it protects nothing",
			list->string);
		report_list(search, DECISION_NOT_READ,
			    (Cause){ reason, file->path, json_file_line(file->json, list) }, rules);
	}
}

/* In the sandbox's lists, unlike in a rule, one slash starts at the root. */
static void add_sandbox_paths(Search *search, const SettingsFile *file, const char *key, Tool tool)
{
	const LaunchOptions *options = search->collector->options;
	const cJSON *lists = json_get(json_get(file->json->root, "sandbox"), "filesystem");
	Setting item = { .file = file };
	cJSON_ArrayForEach (item.value, json_get(lists, key)) {
		const char *written = cJSON_GetStringValue(item.value);
		if (!written || search->guards->len == MAX_GUARDS)
			continue;
		bool from_home = *written == '~';
		const char *base =
			settings_file_is_projects(file) ? options->launch_dir : file->folder;
		g_autofree char *path =
			from_home ? path_resolve(options->home, written + strspn(written, "~/"))
				  : path_resolve(base, written + g_str_has_prefix(written, "//"));
		if (path_below(path, options->launch_dir) ||
		    (from_home && !written[strspn(written, "~/")]))
			continue; /* such a rule would keep the agent from its work */
		g_autofree char *pattern =
			from_home ? g_strconcat("~/", written + strspn(written, "~/"), NULL)
			: *written != '/' && settings_file_is_projects(file)
				? g_strdup(written)
				: g_strconcat("/", path, NULL);
		if (!is_covered(search->policy, tool, pattern))
			add_guard(search, DECISION_ONLY_SANDBOXED, setting_cause(item), tool,
				  pattern);
	}
}

static void add_rule(Search *search, Setting rule)
{
	g_auto(RuleText) text = rule_text_parse(rule.value->valuestring);
	const char *pattern = text.argument;
	if (!pattern || !*pattern || strchr("!~", *pattern) || g_str_has_prefix(pattern, "//") ||
	    strcmp(pattern, "*") == 0)
		return;
	Cause cause = setting_cause(rule);
	if (word_list_has("Write MultiEdit", text.name))
		add_guard(search, DECISION_WRONG_TOOL, cause, TOOL_EDIT, pattern);
	if (!word_list_has("Read Edit", text.name))
		return;

	Tool tool = *text.name == 'R' ? TOOL_READ : TOOL_EDIT;
	const char *name = pattern + (g_str_has_prefix(pattern, "**/") ? strlen("**/") : 0);
	if (*pattern == '/') {
		g_autofree char *from_root = g_strconcat("/", pattern, NULL);
		g_autofree char *from_launch = g_strconcat(".", pattern, NULL);
		add_guard(search, DECISION_ONE_SLASH, cause, tool, from_root);
		if (!settings_file_is_projects(rule.file))
			add_guard(search, DECISION_ONE_SLASH, cause, tool, from_launch);
	} else if (name != pattern || !strchr(pattern, '/')) {
		g_autofree char *anywhere = g_strconcat("//**/", name, NULL);
		if (name[strspn(name, "*/")])
			add_guard(search, DECISION_ONLY_INSIDE, cause, tool, anywhere);
	}
}

/* A hook can do what the client does not. */
static bool a_hook_reads_ignore_file(const Settings *settings)
{
	for (guint i = 0; i < settings->len; i++) {
		const SettingsFile *file = settings->pdata[i];
		const cJSON *hooks = json_get(json_get(file->json->root, "hooks"), "PreToolUse");
		g_autofree char *text = hooks ? cJSON_PrintUnformatted(hooks) : NULL;
		if (text && text_holds_any_case(text, "ignore"))
			return true;
	}
	return false;
}

SeemingGuards *seeming_guards_load(Collector *collector, const Policy *policy)
{
	const Settings *settings = policy->config->settings;
	Search search = { collector, policy, g_ptr_array_new_with_free_func(guard_free) };
	if (!a_hook_reads_ignore_file(settings))
		add_ignore_file(&search, DECISION_NOT_READ, ".claudeignore");
	for (guint i = 0; i < settings->len; i++) {
		const SettingsFile *file = settings->pdata[i];
		if (file->is_private)
			continue;
		add_ignore_keys(&search, file, file->json->root);
		add_ignore_keys(&search, file, json_get(file->json->root, "permissions"));
		add_sandbox_paths(&search, file, "denyRead", TOOL_READ);
		add_sandbox_paths(&search, file, "denyWrite", TOOL_EDIT);
		Setting rule = { .file = file };
		cJSON_ArrayForEach (rule.value, permissions_written(file->json->root, EFFECT_DENY))
			if (cJSON_IsString(rule.value))
				add_rule(&search, rule);
	}
	return search.guards;
}

void seeming_guards_report_other_tools(Collector *collector, const Policy *policy)
{
	static const char *const names[] = {
		".aiderignore",  ".aiexclude",     ".aiignore",
		".clineignore",  ".codeiumignore", ".copilotignore",
		".cursorignore", ".geminiignore",  ".rooignore",
	};
	g_autoptr(GPtrArray) guards = g_ptr_array_new_with_free_func(guard_free);
	Search search = { collector, policy, guards };
	if (a_hook_reads_ignore_file(policy->config->settings))
		return;
	for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
		add_ignore_file(&search, DECISION_OTHER_TOOL, names[i]);
}

const Decision *seeming_guards_find(const SeemingGuards *guards, const Policy *policy, Tool tool,
				    const char *path, const char *file)
{
	bool is_inside = path_below(policy->config->options->launch_dir, path) != NULL;
	for (guint i = 0; i < guards->len; i++) {
		const SeemingGuard *guard = guards->pdata[i];
		if (is_inside && guard->decision.code == DECISION_ONLY_INSIDE)
			continue;
		if (guard->tool == tool && (!file || strcmp(file, guard->decision.file) == 0) &&
		    path_pattern_matches(&guard->seems, path))
			return guards_find_deny_rule(policy, tool, (Access){ path, NULL })
				       ? NULL
				       : &guard->decision;
	}
	return NULL;
}
