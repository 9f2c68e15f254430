/* Finds and reads a launch's settings, and what the resolver needs of them. */
#include "pass.h"

#include "ctxfs/path.h"
#include "ctxfs/words.h"

#include <string.h>

/* Each is tried on every instruction file, or on every path. */
#define MAX_LIST_ENTRIES 10000

static void settings_file_free(void *data)
{
	SettingsFile *file = data;
	g_free(file->path);
	json_file_unref(file->json);
	g_free(file);
}

static void report(Pass *pass, Scope scope, const char *path, DecisionCode code,
		   const char *problem, int line)
{
	Decision *decision = pass_propose(pass, scope, KIND_SETTINGS, path);
	if (!decision)
		return;
	decision->code = code;
	decision->cause = (Cause){ .text = pass_keep(pass, problem), .line = line };
}

static char *find_problem(const JsonFile *json, Scope scope, int *line)
{
	*line = json->problem_line;
	if (json->problem || !json->root)
		return g_strdup(json->problem);
	if (!cJSON_IsObject(json->root))
		return g_strdup("it is not a JSON object");

	const char *expected = NULL;
	const cJSON *fault =
		scope == SCOPE_MANAGED ? NULL : schema_find_fault(json->root, &expected);
	if (!fault)
		return NULL;
	*line = json_find_line(text_span(json->text), fault->string);
	return g_strdup_printf("\"%s\" must be %s", fault->string, expected);
}

static bool has_overlong_list(const cJSON *root)
{
	int entries = cJSON_GetArraySize(json_get(root, "claudeMdExcludes"));
	for (Effect effect = EFFECT_DENY; effect < EFFECT_DEFAULT; effect++)
		entries += cJSON_GetArraySize(
			json_get(json_get(root, "permissions"), effect_name(effect)));
	return entries > MAX_LIST_ENTRIES;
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
		report(pass, scope, path, DECISION_VOID, problem, line);
	} else if (has_overlong_list(json->root)) {
		report(pass, scope, path, DECISION_OVER_LIMIT,
		       "it has more than " G_STRINGIFY(
			       MAX_LIST_ENTRIES) " excludes and permission rules",
		       0);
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
	g_autoptr(GPtrArray) names =
		tree_names(pass->source, source_find(pass->source, drop_ins), true);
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

static void exclusion_clear(void *data)
{
	exclude_free(((Exclusion *)data)->glob);
}

static void compile_exclusions(Pass *pass)
{
	Launch *launch = pass->launch;
	launch->exclusions = g_array_new(FALSE, FALSE, sizeof(Exclusion));
	g_array_set_clear_func(launch->exclusions, exclusion_clear);

	g_autoptr(GArray) globs = settings_list(launch->settings, "claudeMdExcludes", NULL);
	for (guint i = 0; i < globs->len; i++) {
		Setting setting = g_array_index(globs, Setting, i);
		g_autoptr(GError) error = NULL;
		Exclusion exclusion = { setting, exclude_new(setting.value->valuestring, &error) };
		if (exclusion.glob)
			g_array_append_val(launch->exclusions, exclusion);
		else
			report(pass, setting.file->scope, setting.file->path, DECISION_OVER_LIMIT,
			       error->message, setting_cause(setting).line);
	}
}

static const char *config_dir(const LaunchOptions *options)
{
	const char *folder = g_environ_getenv(options->environment, "CLAUDE_CONFIG_DIR");
	return folder && *folder && !options->project_only ? folder : NULL;
}

static TokenFamily choose_family(const Launch *launch)
{
	const char *model = launch->options->model;
	if (!model)
		model = cJSON_GetStringValue(settings_get(launch->settings, "model", NULL).value);
	TokenFamily family = TOKENS_V4_7;
	if (model)
		token_family_of_model(model, &family);
	return family;
}

void launch_configure(Pass *pass)
{
	Launch *launch = pass->launch;
	const LaunchOptions *options = launch->options;
	launch->user_dir = config_dir(options)
				   ? path_resolve(options->launch_dir, config_dir(options))
				   : path_join(options->home, ".claude");
	if (options->project_only) /* where the main checkout is differs from clone to clone */
		launch->git = (GitPlace){ g_strdup(options->repository),
					  g_strdup(options->repository), NULL, NULL };
	else
		launch->git = git_locate(pass->source, options->launch_dir);

	launch->settings = g_ptr_array_new_with_free_func(settings_file_free);
	add_files(pass);
	compile_exclusions(pass);
	PermissionBases bases = { options->launch_dir, options->home, launch->user_dir };
	launch->permissions = permissions_new(launch->settings, &bases);
	launch->family = choose_family(launch);

	Variable disabled = launch_variable(launch, "CLAUDE_CODE_DISABLE_CLAUDE_MDS");
	if (disabled.is_on)
		launch->layers_off = disabled.cause;
}

void launch_unconfigure(Launch *launch)
{
	g_array_unref(launch->permissions);
	g_array_unref(launch->exclusions);
	g_ptr_array_unref(launch->settings);
	git_place_clear(&launch->git);
	g_free(launch->user_dir);
}

/* The value of a variable as text: settings may give a number or a boolean. */
static char *variable_text(const Launch *launch, const char *name, const cJSON *value)
{
	if (cJSON_IsString(value))
		return g_strdup(value->valuestring);
	if (cJSON_IsNumber(value))
		return g_strdup_printf("%g", value->valuedouble);
	if (cJSON_IsBool(value))
		return g_strdup(cJSON_IsTrue(value) ? "true" : "false");
	const LaunchOptions *options = launch->options;
	const char *text =
		options->project_only ? NULL : g_environ_getenv(options->environment, name);
	return g_strdup(text ? text : "");
}

Variable launch_variable(const Launch *launch, const char *name)
{
	Setting setting = settings_get(launch->settings, "env", name);
	g_autofree char *text = variable_text(launch, name, setting.value);
	g_strstrip(text);
	return (Variable){ words_contain_any_case("1 true yes on", text),
			   words_contain_any_case("0 false no off", text),
			   settings_cause(setting.file, name) };
}

JsonFile *launch_global_config(const Launch *launch, Source *source)
{
	const LaunchOptions *options = launch->options;
	if (options->project_only)
		return NULL;
	g_autofree char *path =
		path_join(config_dir(options) ? launch->user_dir : options->home, ".claude.json");
	return json_file_load(source, path);
}
