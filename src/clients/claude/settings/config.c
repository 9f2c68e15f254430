#include "config.h"

#include "../guards/permissions.h"
#include "../names.h"
#include "ctxfs/base/path.h"
#include "ctxfs/base/word_list.h"
#include "ctxfs/engine/folder_walk.h"
#include "ctxfs/engine/privacy.h"
#include "schema.h"

#include <string.h>

/* Each is tried on every instruction file, or on every path. */
#define MAX_PATTERNS 2000

static void settings_file_free(void *data)
{
	SettingsFile *file = data;
	g_free(file->path);
	json_file_unref(file->json);
	g_free(file);
}

static char *find_problem(const JsonFile *json, Scope scope, int *line)
{
	*line = json->problem_line;
	if (json->problem || !json->root)
		return g_strdup(json->problem);
	if (!cJSON_IsObject(json->root))
		return g_strdup("it is not a JSON object");

	Fault fault = scope == SCOPE_MANAGED ? (Fault){ 0 } : schema_find_fault(json->root);
	if (!fault.member)
		return NULL;
	*line = json_file_line(json, fault.member);
	return schema_describe_fault(fault);
}

static int count_patterns(const cJSON *root)
{
	int patterns = cJSON_GetArraySize(json_get(root, "claudeMdExcludes"));
	for (Effect effect = EFFECT_DENY; effect <= EFFECT_ALLOW; effect++) {
		const cJSON *rule = NULL;
		cJSON_ArrayForEach (rule, permissions_written(root, effect))
			patterns += cJSON_IsString(rule) &&
				    (g_str_has_prefix(rule->valuestring, "Read") ||
				     g_str_has_prefix(rule->valuestring, "Edit"));
	}
	return patterns;
}

/* Whether `path` is the repository's by its name, but is a link to a secret or to outside it. */
static bool is_private(const Collector *collector, const char *path)
{
	const LaunchOptions *options = collector->options;
	const char *real = source_find(collector->source, path)->path;
	if (options->reveal || !path_below(options->repository, path))
		return false;
	if (path_below(options->repository, real) && strcmp(path_name(real), path_name(path)) == 0)
		return false; /* such as a folder that is a link to another of the repository's */
	return privacy_of_path(options, real) != PRIVACY_NONE;
}

static void add_file(Collector *collector, Config *config, Scope scope, const char *folder,
		     const char *name)
{
	g_autofree char *path = path_join(folder, name);
	g_autoptr(JsonFile) json = json_file_load(collector->source, path);
	if (!json)
		return;
	int line = 0;
	g_autofree char *problem = find_problem(json, scope, &line);
	if (problem) {
		collector_report(collector, scope, KIND_SETTINGS, path, DECISION_VOID,
				 (Cause){ problem, .line = line });
	} else if (count_patterns(json->root) > MAX_PATTERNS) {
		problem = g_strdup_printf("it has more than %d excludes and rules for paths",
					  MAX_PATTERNS);
		collector_report(collector, scope, KIND_SETTINGS, path, DECISION_OVER_LIMIT,
				 (Cause){ .text = problem });
	} else {
		SettingsFile *file = g_new(SettingsFile, 1);
		*file = (SettingsFile){ g_strdup(path), scope, g_steal_pointer(&json),
					is_private(collector, path) };
		g_ptr_array_add(config->settings, file);
	}
}

static void add_managed_files(Collector *collector, Config *config, const char *folder)
{
	add_file(collector, config, SCOPE_MANAGED, folder, "managed-settings.json");
	g_autofree char *drop_ins = path_join(folder, "managed-settings.d");
	g_autoptr(GPtrArray) names =
		folder_names(collector, source_find(collector->source, drop_ins), true);
	for (guint i = 0; i < names->len; i++) {
		const char *name = names->pdata[i];
		if (*name != '.' && g_str_has_suffix(name, ".json"))
			add_file(collector, config, SCOPE_MANAGED, drop_ins, name);
	}
}

static void add_files(Collector *collector, Config *config)
{
	const LaunchOptions *options = config->options;
	if (!options->project_only)
		add_file(collector, config, SCOPE_USER, config->user_dir, SETTINGS_NAME);
	add_file(collector, config, SCOPE_PROJECT, options->launch_dir, PROJECT_SETTINGS);
	if (options->project_only)
		return;

	const char *checkout = config->git.checkout;
	add_file(collector, config, SCOPE_LOCAL, options->launch_dir, LOCAL_SETTINGS);
	if (strcmp(checkout, options->launch_dir) != 0 && strcmp(checkout, options->home) != 0)
		add_file(collector, config, SCOPE_LOCAL, checkout, LOCAL_SETTINGS);
	add_managed_files(collector, config, options->managed_dir);
}

static const char *config_dir(const LaunchOptions *options)
{
	const char *folder = g_environ_getenv(options->environment, "CLAUDE_CONFIG_DIR");
	return folder && *folder && !options->project_only ? folder : NULL;
}

Config *config_load(Collector *collector)
{
	const LaunchOptions *options = collector->options;
	Config *config = g_new(Config, 1);
	config->options = options;
	config->user_dir = config_dir(options)
				   ? path_resolve(options->launch_dir, config_dir(options))
				   : path_join(options->home, DOT_CLAUDE);
	if (options->project_only) /* where the main checkout is differs from clone to clone */
		config->git = (GitLayout){ g_strdup(options->repository),
					   g_strdup(options->repository), NULL, NULL };
	else
		config->git = git_layout_find(collector->source, options->launch_dir);

	config->settings = g_ptr_array_new_with_free_func(settings_file_free);
	add_files(collector, config);
	return config;
}

void config_free(Config *config)
{
	g_ptr_array_unref(config->settings);
	git_layout_clear(&config->git);
	g_free(config->user_dir);
	g_free(config);
}

char *config_variable_text(const Config *config, const char *name)
{
	const cJSON *value = settings_get(config->settings, "env", name).value;
	if (value) /* which may be a number or a boolean */
		return cJSON_IsString(value) ? g_strdup(value->valuestring)
					     : cJSON_PrintUnformatted(value);
	const LaunchOptions *options = config->options;
	const char *text =
		options->project_only ? NULL : g_environ_getenv(options->environment, name);
	return g_strdup(text ? text : "");
}

Variable config_variable(const Config *config, const char *name)
{
	g_autofree char *text = config_variable_text(config, name);
	Cause cause = setting_cause(settings_get(config->settings, "env", name));
	cause.text = name;
	g_strstrip(text);
	return (Variable){ word_list_has_any_case("1 true yes on", text),
			   word_list_has_any_case("0 false no off", text), cause };
}

char *config_global_path(const Config *config)
{
	const LaunchOptions *options = config->options;
	if (options->project_only)
		return NULL;
	return path_join(config_dir(options) ? config->user_dir : options->home, GLOBAL_CONFIG);
}

bool config_project_has(const Config *config, Source *source, const char *key)
{
	g_autofree char *path = config_global_path(config);
	g_autoptr(JsonFile) global = path ? json_file_load(source, path) : NULL;
	return global &&
	       cJSON_IsTrue(json_get(
		       json_get(json_get(global->root, "projects"), config->git.checkout), key));
}

bool config_is_trusted(const Config *config, Source *source)
{
	return config->options->project_only ||
	       config_project_has(config, source, "hasTrustDialogAccepted");
}

bool config_is_set_by_managed(const Config *config, const char *key)
{
	Setting setting = settings_get(config->settings, key, NULL);
	return cJSON_IsTrue(setting.value) && setting.file->scope == SCOPE_MANAGED;
}

bool config_is_locked_down(const Config *config, const char *what)
{
	Setting setting = settings_get(config->settings, "strictPluginOnlyCustomization", NULL);
	return setting.value && setting.file->scope == SCOPE_MANAGED &&
	       (cJSON_IsTrue(setting.value) || json_list_has(setting.value, what));
}
