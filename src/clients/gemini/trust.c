#include "trust.h"

#include "ctxfs/base/path.h"
#include "ctxfs/base/word_list.h"
#include "jsonc.h"
#include "names.h"
#include "variables.h"

#include <string.h>

#define LEVELS "TRUST_FOLDER TRUST_PARENT DO_NOT_TRUST"
#define WAY_OUT ", or ask with --project-only"

static bool covers_launch_dir(Collector *collector, const cJSON *rule)
{
	const char *launch_dir = collector->options->launch_dir;
	g_autofree char *named = path_resolve(launch_dir, rule->string);
	g_autofree char *folder =
		path_resolve(named, g_str_equal(rule->valuestring, "TRUST_PARENT") ? ".." : ".");
	const SourceFile *found = source_find(collector->source, folder);
	return found->type == SOURCE_FOLDER && path_below(found->path, launch_dir);
}

/* Of the rules that cover the launch folder, the one with the longest path decides. */
static char *judge_rules(Collector *collector, const cJSON *rules, const char *name)
{
	const cJSON *decider = NULL;
	const cJSON *rule = NULL;
	cJSON_ArrayForEach (rule, rules) {
		if (!cJSON_IsString(rule) || !word_list_has(LEVELS, rule->valuestring))
			return g_strdup_printf(
				"%s has an unknown level of trust; correct it" WAY_OUT, name);
		if ((!decider || strlen(rule->string) > strlen(decider->string)) &&
		    covers_launch_dir(collector, rule))
			decider = rule;
	}
	if (decider && !g_str_equal(decider->valuestring, "DO_NOT_TRUST"))
		return NULL;
	return g_strdup_printf("%s does not trust this folder; trust it in Gemini CLI, "
			       "set " GEMINI_TRUST_VARIABLE "=true" WAY_OUT,
			       name);
}

char *trust_find_objection(Collector *collector, bool is_needed)
{
	const LaunchOptions *options = collector->options;
	const char *verdict = variables_get(options, GEMINI_TRUST_VARIABLE);
	if (g_strcmp0(verdict, "false") == 0)
		return g_strdup(GEMINI_TRUST_VARIABLE " is false; set it to true" WAY_OUT);
	if (options->project_only || !is_needed || g_strcmp0(verdict, "true") == 0)
		return NULL;

	const char *moved = variables_get(options, "GEMINI_CLI_TRUSTED_FOLDERS_PATH");
	g_autofree char *path =
		moved ? path_resolve(options->launch_dir, moved)
		      : path_join(variables_user_dir(collector), GEMINI_TRUSTED_FOLDERS);
	g_autofree char *name = display_path(options, path);
	g_autoptr(Jsonc) file = jsonc_load(collector->source, path);
	if (file && file->problem)
		return g_strdup_printf("%s: %s; %s", name, file->problem, file->remedy);
	return judge_rules(collector, jsonc_root(file), name);
}
