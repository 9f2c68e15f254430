#include "settings_files.h"

#include "../guards/permissions.h"
#include "../names.h"
#include "ctxfs/base/error.h"
#include "ctxfs/base/path.h"
#include "ctxfs/base/word_list.h"
#include "ctxfs/engine/folder_walk.h"
#include "ctxfs/engine/privacy.h"
#include "schema.h"

#include <string.h>

/* Each is tried on every instruction file, or on every path. */
#define MAX_PATTERNS 2000

#define MAX_MIB 2 /* the client's own limit */
#define SOURCES "user project local"

static void settings_file_free(void *data)
{
	SettingsFile *file = data;
	g_free(file->path);
	g_free(file->folder);
	json_file_unref(file->json);
	g_free(file);
}

static char *find_problem(const JsonFile *json, Scope scope, int *line)
{
	if (json->size > MAX_MIB << 20)
		return g_strdup_printf("it is larger than %d MiB", MAX_MIB);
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
	if (options->reveal || !path_below(options->repository, path))
		return false;
	const char *real = source_find_any(collector->source, path)->path;
	if (path_below(options->repository, real) && strcmp(path_name(real), path_name(path)) == 0)
		return false; /* such as a folder that is a link to another of the repository's */
	return privacy_of_path(options, real) != PRIVACY_NONE;
}

static GStrv split_sources(const char *list)
{
	GStrv names = g_strsplit(list, ",", -1);
	for (char **name = names; *name; name++)
		g_strstrip(*name);
	return names;
}

bool settings_files_have_source(const LaunchOptions *options, Scope scope)
{
	if (!options->setting_sources || !word_list_has(SOURCES, scope_name(scope)))
		return true;
	g_auto(GStrv) names = split_sources(options->setting_sources);
	return g_strv_contains((const char *const *)names, scope_name(scope));
}

/* A reference to what --settings gives, or NULL if it names no file. */
static JsonFile *load_option(Source *source, const char *value)
{
	if (*value != '{')
		return json_file_read(source, source_find_any(source, value));
	g_autoptr(GBytes) text = g_bytes_new(value, strlen(value));
	return json_file_parse(text);
}

bool settings_files_check_options(Source *source, const LaunchOptions *options, GError **error)
{
	g_auto(GStrv) names =
		split_sources(options->setting_sources ? options->setting_sources : "");
	for (char **name = names; *name; name++)
		if (!word_list_has(SOURCES, *name))
			return error_set(
				error,
				"unknown setting source '%s'; choose from user, project and local",
				*name);
	if (!options->settings)
		return true;
	g_autoptr(JsonFile) json = load_option(source, options->settings);
	if (!json)
		return error_set(error, "cannot read the settings '%s': there is no such file",
				 options->settings);
	return *options->settings != '{' || json->root ||
	       error_set(error, "cannot read the text of --settings: %s", json->problem);
}

/* Takes over `json`, which is NULL if there is no such file. */
static void add(Settings *settings, Collector *collector, Scope scope, const char *path,
		JsonFile *json)
{
	g_autoptr(JsonFile) owned = json;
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
		cJSON *repaired = scope == SCOPE_MANAGED && json->root
					  ? schema_repair_managed(json->root)
					  : NULL;
		SettingsFile *file = g_new(SettingsFile, 1);
		*file = (SettingsFile){
			g_strdup(path),
			*path == '/' ? g_path_get_dirname(path) : g_strconcat("/", path, NULL),
			scope,
			repaired ? json_file_with_root(json, repaired) : g_steal_pointer(&owned),
			is_private(collector, path)
		};
		g_ptr_array_add(settings, file);
	}
}

static void add_file(Settings *settings, Collector *collector, Scope scope, const char *folder,
		     const char *name)
{
	g_autofree char *path = path_join(folder, name);
	if (!settings_files_have_source(collector->options, scope))
		return;
	add(settings, collector, scope, path, json_file_load(collector->source, path));
	collector_report_submodule(collector, scope, KIND_SETTINGS,
				   source_find(collector->source, path));
}

static void add_local_files(Settings *settings, Collector *collector, const char *checkout)
{
	const LaunchOptions *options = collector->options;
	add_file(settings, collector, SCOPE_LOCAL, options->launch_dir, LOCAL_SETTINGS);
	if (strcmp(checkout, options->launch_dir) != 0 && strcmp(checkout, options->home) != 0)
		add_file(settings, collector, SCOPE_LOCAL, checkout, LOCAL_SETTINGS);
}

static void add_managed_files(Settings *settings, Collector *collector, const char *folder)
{
	add_file(settings, collector, SCOPE_MANAGED, folder, "managed-settings.json");
	g_autofree char *drop_ins = path_join(folder, "managed-settings.d");
	g_autoptr(GPtrArray) names =
		folder_names(collector, source_find(collector->source, drop_ins), true);
	for (guint i = 0; i < names->len; i++) {
		const char *name = names->pdata[i];
		if (*name != '.' && g_str_has_suffix(name, ".json"))
			add_file(settings, collector, SCOPE_MANAGED, drop_ins, name);
	}
}

/* macOS keeps the preferences of the device, and of each user, in the same Library folder. */
static void report_managed_preferences(Collector *collector)
{
	const LaunchOptions *options = collector->options;
	if (!g_str_has_suffix(options->managed_dir, "/" MAC_MANAGED_DIR))
		return;
	g_autofree char *folder = path_resolve(options->managed_dir, "../../Managed Preferences");
	const char *const owners[] = { path_name(options->home), "" };
	for (size_t i = 0; i < G_N_ELEMENTS(owners); i++) {
		g_autofree char *path =
			g_build_filename(folder, owners[i], MAC_MANAGED_PREFERENCES, NULL);
		if (source_find(collector->source, path)->type == SOURCE_FILE)
			collector_report(collector, SCOPE_MANAGED, KIND_SETTINGS, path,
					 DECISION_PREFERENCES, (Cause){ .text = "" });
	}
}

Settings *settings_files_load(Collector *collector, const Config *config)
{
	const LaunchOptions *options = config->options;
	Settings *settings = g_ptr_array_new_with_free_func(settings_file_free);
	if (!options->project_only)
		add_file(settings, collector, SCOPE_USER, config->user_dir, SETTINGS_NAME);
	add_file(settings, collector, SCOPE_PROJECT, options->launch_dir, PROJECT_SETTINGS);
	if (!options->project_only)
		add_local_files(settings, collector, config->git.checkout);
	if (options->settings)
		add(settings, collector, SCOPE_OPTION,
		    *options->settings == '{' ? INLINE_SETTINGS : options->settings,
		    load_option(collector->source, options->settings));
	if (!options->project_only) {
		add_managed_files(settings, collector, options->managed_dir);
		report_managed_preferences(collector);
	}
	return settings;
}
