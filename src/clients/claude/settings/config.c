#include "config.h"

#include "../names.h"
#include "ctxfs/base/path.h"
#include "ctxfs/base/word_list.h"
#include "global_config.h"
#include "settings_files.h"

#include <string.h>

/* A project's settings can neither set nor cancel these. */
static const char personal_variables[] = CONFIG_DIR_VARIABLE
	" " PLUGIN_DIRS_VARIABLE
	" CLAUDE_CODE_SIMPLE CLAUDE_CODE_SAFE_MODE CLAUDE_CODE_DISABLE_ATTACHMENTS"
	" CLAUDE_CODE_DISABLE_POLICY_SKILLS CLAUDE_CODE_PLUGIN_CACHE_DIR "
	"CLAUDE_CODE_PLUGIN_SEED_DIR";

const char *config_process_variable(const Config *config, const char *name)
{
	const LaunchOptions *options = config->options;
	const char *text =
		options->project_only ? NULL : g_environ_getenv(options->environment, name);
	return text && *text ? text : NULL;
}

static Setting find_variable(const Config *config, const char *name)
{
	for (guint i = config->settings->len; i-- > 0;) {
		const SettingsFile *file = config->settings->pdata[i];
		const cJSON *value = json_get(json_get(file->json->root, "env"), name);
		if (value &&
		    !(settings_file_is_projects(file) && word_list_has(personal_variables, name)))
			return (Setting){ value, file };
	}
	const SettingsFile *global = &config->global;
	return (Setting){ global->json ? json_get(json_get(global->json->root, "env"), name) : NULL,
			  global };
}

char *config_variable_text(const Config *config, const char *name)
{
	const cJSON *value = find_variable(config, name).value;
	if (value) /* which may be a number or a boolean */
		return cJSON_IsString(value) ? g_strdup(value->valuestring)
					     : cJSON_PrintUnformatted(value);
	const char *text = config_process_variable(config, name);
	return g_strdup(text ? text : "");
}

Variable config_variable(const Config *config, const char *name)
{
	g_autofree char *text = g_strstrip(config_variable_text(config, name));
	if (!*text)
		return (Variable){ 0 };
	Cause cause = setting_cause(find_variable(config, name));
	cause.text = name;
	return (Variable){ word_list_has_any_case("1 true yes on", text),
			   word_list_has_any_case("0 false no off", text), cause };
}

/* `chosen` is the user's folder as a variable names it, or NULL for the usual one. */
static void load_files(Config *config, Collector *collector, const char *chosen)
{
	const LaunchOptions *options = config->options;
	config->user_dir = chosen ? path_resolve(options->launch_dir, chosen)
				  : path_join(options->home, DOT_CLAUDE);
	config->global = (SettingsFile){ .scope = SCOPE_USER };
	if (!options->project_only) {
		config->global.path =
			path_join(chosen ? config->user_dir : options->home, GLOBAL_CONFIG);
		config->global.json =
			global_config_load_variables(collector->source, config->global.path);
	}
	config->settings = settings_files_load(collector, config);
}

static void unload_files(Config *config)
{
	g_ptr_array_unref(config->settings);
	g_clear_pointer(&config->global.json, json_file_unref);
	g_free(config->global.path);
	g_free(config->user_dir);
}

Config *config_load(Collector *collector)
{
	const LaunchOptions *options = collector->options;
	Config *config = g_new(Config, 1);
	config->options = options;
	if (options->project_only) /* where the main checkout is differs from clone to clone */
		config->git = (GitLayout){ .work_tree = g_strdup(options->repository),
					   .checkout = g_strdup(options->repository) };
	else
		config->git = git_layout_find(collector->source, options->launch_dir);

	guint first = collector->decisions->len;
	const char *inherited = config_process_variable(config, CONFIG_DIR_VARIABLE);
	load_files(config, collector, inherited);

	/* Settings can move the user's folder, and then those of the new folder count instead. */
	g_autofree char *moved = config_variable_text(config, CONFIG_DIR_VARIABLE);
	if (*moved && g_strcmp0(moved, inherited) != 0 && !options->project_only) {
		unload_files(config);
		g_ptr_array_set_size(collector->decisions, (int)first);
		load_files(config, collector, moved);
	}
	return config;
}

void config_free(Config *config)
{
	unload_files(config);
	git_layout_clear(&config->git);
	g_free(config);
}

JsonFile *config_load_global(const Config *config, Source *source)
{
	return config->global.path ? global_config_load(source, config->global.path) : NULL;
}

bool config_project_has(const Config *config, Source *source, const char *key)
{
	g_autoptr(JsonFile) global = config_load_global(config, source);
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

Cause config_find_mode(const Config *config, Mode mode)
{
	const LaunchOptions *options = config->options;
	if (mode == MODE_BARE ? options->bare : options->safe_mode)
		return (Cause){ .text = mode == MODE_BARE ? "--bare" : "--safe-mode" };
	return config_find_if_on(config, mode == MODE_BARE ? "CLAUDE_CODE_SIMPLE"
							   : "CLAUDE_CODE_SAFE_MODE");
}

Cause config_find_if_on(const Config *config, const char *variable)
{
	Variable found = config_variable(config, variable);
	return found.is_on ? found.cause : (Cause){ 0 };
}

bool config_is_switched_on(const Config *config, const char *variable, const char *key)
{
	return (variable && config_variable(config, variable).is_on) ||
	       (key && cJSON_IsTrue(settings_get(config->settings, key, NULL).value));
}

/* The managed settings can allow only their own and plugins' of a feature. */
static Cause find_lock(const Config *config, Feature feature)
{
	static const char *const names[FEATURE_COUNT] = {
		[FEATURE_SKILLS] = "skills", [FEATURE_COMMANDS] = "skills",
		[FEATURE_AGENTS] = "agents", [FEATURE_HOOKS] = "hooks",
		[FEATURE_MCP] = "mcp",
	};
	Setting lock = settings_get(config->settings, "strictPluginOnlyCustomization", NULL);
	bool holds = names[feature] && lock.value && lock.file->scope == SCOPE_MANAGED &&
		     (cJSON_IsTrue(lock.value) || json_list_has(lock.value, names[feature]));
	return holds ? setting_cause(lock) : (Cause){ 0 };
}

Cause config_find_switch(const Config *config, Feature feature, Scope scope)
{
	Cause mode = config_find_mode(config, MODE_BARE);
	if (!mode.text)
		mode = config_find_mode(config, MODE_SAFE);
	if (mode.text && !(feature == FEATURE_HOOKS && scope == SCOPE_MANAGED))
		return mode;
	if (!settings_files_have_source(config->options, scope))
		return (Cause){ .text = "--setting-sources" };
	if (feature == FEATURE_LAYERS)
		return config_find_if_on(config, "CLAUDE_CODE_DISABLE_CLAUDE_MDS");
	if (feature == FEATURE_SKILLS && scope == SCOPE_MANAGED)
		return config_find_if_on(config, "CLAUDE_CODE_DISABLE_POLICY_SKILLS");
	return scope == SCOPE_MANAGED || scope == SCOPE_PLUGIN ? (Cause){ 0 }
							       : find_lock(config, feature);
}

bool config_loads(const Config *config, Feature feature, Scope scope)
{
	return !config_find_switch(config, feature, scope).text;
}

bool config_may_grant(const Config *config, Source *source, const SettingsFile *file)
{
	if (!settings_file_is_projects(file))
		return true;
	return config_is_trusted(config, source) ||
	       (file->scope == SCOPE_LOCAL && !source_git_tracks(source, file->path));
}
