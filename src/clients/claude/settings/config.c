/* Finds and reads a launch's settings, and what the resolver needs of them. */
#include "../pass.h"

#include "ctxfs/base/path.h"
#include "ctxfs/base/word_list.h"

#include <string.h>

/* Each is tried on every instruction file, or on every path. */
#define MAX_PATTERNS 2000

/* As of client 2.1.358. */
#define LARGE_WINDOW 1000000
#define SMALL_WINDOW 200000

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
	*line = json_line_of(text_span(json->text), json->root, fault.member);
	return g_strdup_printf("\"%s\" must be %s", fault.member->string, fault.expected);
}

static int count_patterns(const cJSON *root)
{
	int patterns = cJSON_GetArraySize(json_get(root, "claudeMdExcludes"));
	for (Effect effect = EFFECT_DENY; effect < EFFECT_DEFAULT; effect++) {
		const cJSON *rule = NULL;
		cJSON_ArrayForEach (rule, permissions_written(root, effect))
			patterns += cJSON_IsString(rule) &&
				    (g_str_has_prefix(rule->valuestring, "Read") ||
				     g_str_has_prefix(rule->valuestring, "Edit"));
	}
	return patterns;
}

static void add_file(Pass *pass, Scope scope, const char *folder, const char *name)
{
	g_autofree char *path = path_join(folder, name);
	g_autoptr(JsonFile) json = json_file_load(pass->source, path);
	if (!json)
		return;
	int line = 0;
	g_autofree char *problem = find_problem(json, scope, &line);
	if (problem) {
		pass_report(pass, scope, KIND_SETTINGS, path, DECISION_VOID,
			    (Cause){ problem, .line = line });
	} else if (count_patterns(json->root) > MAX_PATTERNS) {
		problem = g_strdup_printf("it has more than %d excludes and rules for paths",
					  MAX_PATTERNS);
		pass_report(pass, scope, KIND_SETTINGS, path, DECISION_OVER_LIMIT,
			    (Cause){ .text = problem });
	} else {
		SettingsFile *file = g_new(SettingsFile, 1);
		*file = (SettingsFile){ g_steal_pointer(&path), scope, g_steal_pointer(&json) };
		g_ptr_array_add(pass->launch->settings, file);
	}
}

static void add_managed_files(Pass *pass, const char *folder)
{
	add_file(pass, SCOPE_MANAGED, folder, "managed-settings.json");
	g_autofree char *drop_ins = path_join(folder, "managed-settings.d");
	g_autoptr(GPtrArray) names = tree_names(pass, source_find(pass->source, drop_ins), true);
	for (guint i = 0; i < names->len; i++) {
		const char *name = names->pdata[i];
		if (*name != '.' && g_str_has_suffix(name, ".json"))
			add_file(pass, SCOPE_MANAGED, drop_ins, name);
	}
}

static void add_files(Pass *pass)
{
	const Launch *launch = pass->launch;
	const LaunchOptions *options = launch->options;
	if (!options->project_only)
		add_file(pass, SCOPE_USER, launch->user_dir, "settings.json");
	add_file(pass, SCOPE_PROJECT, options->launch_dir, ".claude/settings.json");
	if (options->project_only)
		return;

	const char *checkout = launch->git.checkout;
	add_file(pass, SCOPE_LOCAL, options->launch_dir, ".claude/settings.local.json");
	if (strcmp(checkout, options->launch_dir) != 0 && strcmp(checkout, options->home) != 0)
		add_file(pass, SCOPE_LOCAL, checkout, ".claude/settings.local.json");
	add_managed_files(pass, options->managed_dir);
}

static const char *config_dir(const LaunchOptions *options)
{
	const char *folder = g_environ_getenv(options->environment, "CLAUDE_CONFIG_DIR");
	return folder && *folder && !options->project_only ? folder : NULL;
}

Model model_of(const Launch *launch, const char *name)
{
	Model model = { .family = TOKENS_V4_7 };
	model.is_known = !name || (token_family_of_model(name, &model.family) &&
				   !word_list_has("v3 v4.7", name));
	bool is_large = model.family == TOKENS_V4_7 || (name && strcasestr(name, "[1m]"));
	is_large &= !launch_variable(launch, "CLAUDE_CODE_DISABLE_1M_CONTEXT").is_on;
	model.window = is_large ? LARGE_WINDOW : SMALL_WINDOW;
	return model;
}

static Model choose_model(const Launch *launch)
{
	const char *name = launch->options->model;
	return model_of(
		launch,
		name ? name
		     : cJSON_GetStringValue(settings_get(launch->settings, "model", NULL).value));
}

void launch_configure(Pass *pass)
{
	Launch *launch = pass->launch;
	const LaunchOptions *options = launch->options;
	launch->user_dir = config_dir(options)
				   ? path_resolve(options->launch_dir, config_dir(options))
				   : path_join(options->home, ".claude");
	if (options->project_only) /* where the main checkout is differs from clone to clone */
		launch->git = (GitLayout){ g_strdup(options->repository),
					   g_strdup(options->repository), NULL, NULL };
	else
		launch->git = git_layout_find(pass->source, options->launch_dir);

	launch->settings = g_ptr_array_new_with_free_func(settings_file_free);
	add_files(pass);
	exclusions_load(pass);
	policy_load_permissions(pass);
	launch->model = choose_model(launch);

	Variable disabled = launch_variable(launch, "CLAUDE_CODE_DISABLE_CLAUDE_MDS");
	if (disabled.is_on)
		launch->layers_off = disabled.cause;
}

void launch_unconfigure(Launch *launch)
{
	g_array_unref(launch->permissions);
	g_array_unref(launch->exclusions);
	g_ptr_array_unref(launch->settings);
	git_layout_clear(&launch->git);
	g_free(launch->user_dir);
}

char *launch_variable_text(const Launch *launch, const char *name)
{
	const cJSON *value = settings_get(launch->settings, "env", name).value;
	if (value) /* which may be a number or a boolean */
		return cJSON_IsString(value) ? g_strdup(value->valuestring)
					     : cJSON_PrintUnformatted(value);
	const LaunchOptions *options = launch->options;
	const char *text =
		options->project_only ? NULL : g_environ_getenv(options->environment, name);
	return g_strdup(text ? text : "");
}

Variable launch_variable(const Launch *launch, const char *name)
{
	g_autofree char *text = launch_variable_text(launch, name);
	Cause cause = setting_cause(settings_get(launch->settings, "env", name));
	cause.text = name;
	g_strstrip(text);
	return (Variable){ word_list_has_any_case("1 true yes on", text),
			   word_list_has_any_case("0 false no off", text), cause };
}

char *launch_global_config_path(const Launch *launch)
{
	const LaunchOptions *options = launch->options;
	if (options->project_only)
		return NULL;
	return path_join(config_dir(options) ? launch->user_dir : options->home, ".claude.json");
}

bool launch_project_has(const Launch *launch, Source *source, const char *key)
{
	g_autofree char *path = launch_global_config_path(launch);
	g_autoptr(JsonFile) config = path ? json_file_load(source, path) : NULL;
	return config &&
	       cJSON_IsTrue(json_get(
		       json_get(json_get(config->root, "projects"), launch->git.checkout), key));
}
