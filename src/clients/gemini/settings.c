/* The client only warns of a value of the wrong type, but it cannot start with some of them. */
#include "settings.h"

#include "ctxfs/base/path.h"
#include "jsonc.h"
#include "names.h"
#include "variables.h"

#include <string.h>

#define MAX_ITEMS 64 /* of one list: each name and marker is looked for in each folder */

typedef struct {
	const char *path;
	Scope scope;
	Jsonc *json;
} File;

typedef struct {
	Collector *collector;
	GeminiSettings *settings;
	GArray *files; /* of File, from the weakest */
} Loader;

/* A value and its file. Both are NULL if no file has it. */
typedef struct {
	const cJSON *json;
	const File *file;
} Value;

static void file_clear(void *file)
{
	jsonc_unref(((File *)file)->json);
}

static void note_fault(Loader *loader, SettingsFault fault)
{
	if (!loader->settings->fault.cause.text)
		loader->settings->fault = fault;
}

static Cause cause_of(Value value, const char *text)
{
	return (Cause){ text, value.file->path,
			json_range_of(value.file->json->document, value.json).line };
}

static void add_file(Loader *loader, Scope scope, const char *folder, const char *name)
{
	Collector *collector = loader->collector;
	g_autofree char *path = path_resolve(folder, name);
	File file = { collector_keep(collector, path), scope, jsonc_load(collector->source, path) };
	if (!file.json)
		return;
	g_array_append_val(loader->files, file);
	if (file.json->problem)
		note_fault(loader, (SettingsFault){
					   { collector_keep(collector, file.json->problem),
					     file.path, file.json->problem_line },
					   .remedy = file.json->remedy,
				   });
}

static void add_files(Loader *loader)
{
	const LaunchOptions *options = loader->collector->options;
	if (options->project_only) {
		add_file(loader, SCOPE_PROJECT, options->launch_dir, GEMINI_SETTINGS);
		return;
	}
	const char *moved = variables_get(options, "GEMINI_CLI_SYSTEM_SETTINGS_PATH");
	const char *moved_defaults = variables_get(options, "GEMINI_CLI_SYSTEM_DEFAULTS_PATH");
	g_autofree char *system = moved ? path_resolve(options->launch_dir, moved)
					: path_join(options->managed_dir, "settings.json");
	if (moved_defaults)
		add_file(loader, SCOPE_MANAGED, options->launch_dir, moved_defaults);
	else
		add_file(loader, SCOPE_MANAGED, system, "../system-defaults.json");
	const char *user_dir = variables_user_dir(loader->collector);
	add_file(loader, SCOPE_USER, user_dir, "settings.json");
	g_autofree char *project_dir = path_join(options->launch_dir, DOT_GEMINI);
	if (strcmp(project_dir, user_dir) != 0)
		add_file(loader, SCOPE_PROJECT, options->launch_dir, GEMINI_SETTINGS);
	add_file(loader, SCOPE_MANAGED, "/", system);
}

/*
 * The values of a dotted `key`, from the weakest file on. A file in which a section on the way is
 * no object takes away those before it.
 */
static GArray *find_values(const Loader *loader, const char *key)
{
	g_auto(GStrv) parts = g_strsplit(key, ".", -1);
	GArray *values = g_array_new(FALSE, FALSE, sizeof(Value));
	for (guint i = 0; i < loader->files->len; i++) {
		Value value = { .file = &g_array_index(loader->files, File, i) };
		value.json = value.file->json->root;
		for (char **part = parts; value.json && *part; part++) {
			if (!cJSON_IsObject(value.json))
				g_array_set_size(values, 0);
			value.json = json_get(value.json, *part);
		}
		if (value.json)
			g_array_append_val(values, value);
	}
	return values;
}

static Value find_strongest(const Loader *loader, const char *key)
{
	g_autoptr(GArray) values = find_values(loader, key);
	return values->len ? g_array_index(values, Value, values->len - 1) : (Value){ 0 };
}

/*
 * A new list with the strings of `value`, which is one or a list of them, with variables expanded.
 * Anything else is a fault, which `problem` describes.
 */
static GPtrArray *strings_of(Loader *loader, Value value, const char *problem)
{
	GPtrArray *strings = g_ptr_array_new_with_free_func(g_free);
	bool is_list = cJSON_IsArray(value.json);
	if (!value.json || cJSON_IsNull(value.json) || cJSON_IsFalse(value.json))
		return strings;
	for (const cJSON *item = is_list ? value.json->child : value.json; item;
	     item = is_list ? item->next : NULL) {
		if (!cJSON_IsString(item)) {
			note_fault(loader,
				   (SettingsFault){ cause_of(value, problem),
						    .remedy = "make it a list of strings" });
		} else if (strings->len < MAX_ITEMS) {
			g_ptr_array_add(strings,
					variables_expand(loader->collector, item->valuestring));
		} else {
			collector_report(loader->collector, value.file->scope, KIND_SETTINGS,
					 value.file->path, DECISION_OVER_LIMIT,
					 cause_of(value, "a list has over " G_STRINGIFY(
								 MAX_ITEMS) " items"));
			break;
		}
	}
	return strings;
}

/* A variable can come from a .env file of the repository's. */
static bool repository_may_choose(const Loader *loader, Value value)
{
	if (!value.file)
		return false;
	TextRange range = json_range_of(value.file->json->document, value.json);
	const char *text = text_span(value.file->json->document->text).data + range.start;
	return path_below(loader->collector->options->repository, value.file->path) ||
	       memchr(text, '$', range.end - range.start);
}

static void add_once(Collector *collector, GPtrArray *list, const char *text)
{
	char *kept = (char *)collector_keep(collector, text);
	if (!g_ptr_array_find(list, kept, NULL))
		g_ptr_array_add(list, kept);
}

static void read_names(Loader *loader)
{
	GeminiSettings *settings = loader->settings;
	Value value = find_strongest(loader, "context.fileName");
	g_autoptr(GPtrArray) names =
		strings_of(loader, value, "context.fileName has the wrong type");
	for (guint i = 0; i < names->len; i++) {
		const char *name = g_strstrip(names->pdata[i]);
		name += strspn(name, "/"); /* it is joined to each folder all the same */
		if (*name)
			add_once(loader->collector, settings->names, name);
	}
	add_once(loader->collector, settings->names, GEMINI_MD);
	if (value.file)
		settings->names_cause = cause_of(value, "context.fileName");
	settings->repository_names = repository_may_choose(loader, value);
}

static void read_markers(Loader *loader)
{
	GeminiSettings *settings = loader->settings;
	Value value = find_strongest(loader, "context.memoryBoundaryMarkers");
	g_autoptr(GPtrArray) markers =
		strings_of(loader, value, "context.memoryBoundaryMarkers has the wrong type");
	if (!value.json || cJSON_IsNull(value.json))
		g_ptr_array_add(markers, g_strdup(".git"));
	/* The client takes a lone string for a list of its characters, which mark nothing. */
	for (guint i = 0; i < markers->len && !cJSON_IsString(value.json); i++) {
		const char *marker = markers->pdata[i];
		if (*marker != '/' && !strstr(marker, ".."))
			add_once(loader->collector, settings->markers, marker);
	}
	settings->repository_includes |= repository_may_choose(loader, value);
}

static void include_folder(Loader *loader, Value value, const char *written)
{
	Collector *collector = loader->collector;
	const LaunchOptions *options = collector->options;
	bool is_at_home = g_str_equal(written, "~") || g_str_has_prefix(written, "~/");
	g_autofree char *spelled =
		is_at_home ? g_strconcat(variables_user_dir(collector), "/..", written + 1, NULL)
			   : g_strdup(written);
	g_autofree char *path = path_resolve(options->launch_dir, spelled);
	if (options->project_only &&
	    (*spelled == '/' || strchr(spelled, '$') || !path_below(options->repository, path)))
		return;
	const SourceFile *found = source_find(collector->source, path);
	if (found->type == SOURCE_FOLDER)
		add_once(collector, loader->settings->included, found->path);
	else if (found->type != SOURCE_OUTSIDE)
		note_fault(loader,
			   (SettingsFault){
				   cause_of(value, "context.includeDirectories names a folder that "
						   "is not there"),
				   "create the folder, or take it out of the list",
				   collector_keep(collector, path),
			   });
}

/* Unlike the others, the lists of these two keys add up. */
static void read_included(Loader *loader)
{
	g_autoptr(GArray) values = find_values(loader, "context.includeDirectories");
	for (guint i = 0; i < values->len; i++) {
		Value value = g_array_index(values, Value, i);
		g_autoptr(GPtrArray) folders =
			strings_of(loader, value, "context.includeDirectories has the wrong type");
		for (guint j = 0; j < folders->len; j++)
			include_folder(loader, value, folders->pdata[j]);
		loader->settings->repository_includes |= repository_may_choose(loader, value);
	}
}

static void read_ignore_files(Loader *loader)
{
	Collector *collector = loader->collector;
	g_autoptr(GArray) values =
		find_values(loader, "context.fileFiltering.customIgnoreFilePaths");
	for (guint i = 0; i < values->len; i++) {
		g_autoptr(GPtrArray) names = strings_of(loader, g_array_index(values, Value, i),
							"customIgnoreFilePaths has the wrong type");
		for (guint j = 0; j < names->len; j++)
			add_once(collector, loader->settings->ignore_files, names->pdata[j]);
	}
}

static bool is_word(const Loader *loader, const cJSON *value, const char *word)
{
	const char *written = cJSON_GetStringValue(value);
	g_autofree char *expanded = written ? variables_expand(loader->collector, written) : NULL;
	return g_strcmp0(expanded, word) == 0;
}

/* The client takes the string "false" for the same, so that a variable can set a switch. */
static bool is_off(const Loader *loader, const cJSON *value)
{
	return cJSON_IsFalse(value) || is_word(loader, value, "false");
}

/* A project cannot turn trust off, since its settings count only once it is trusted. */
static bool needs_trust(const Loader *loader)
{
	g_autoptr(GArray) values = find_values(loader, "security.folderTrust.enabled");
	for (guint i = values->len; i-- > 0;)
		if (g_array_index(values, Value, i).file->scope != SCOPE_PROJECT)
			return !is_off(loader, g_array_index(values, Value, i).json);
	return true;
}

static void read_switches(Loader *loader)
{
	GeminiSettings *settings = loader->settings;
	settings->imports_are_flat =
		is_word(loader, find_strongest(loader, "context.importFormat").json, "flat");
	settings->respects_gitignore = !is_off(
		loader, find_strongest(loader, "context.fileFiltering.respectGitIgnore").json);
	settings->respects_geminiignore = !is_off(
		loader, find_strongest(loader, "context.fileFiltering.respectGeminiIgnore").json);
	settings->needs_trust = needs_trust(loader);
}

static void decide_files(const Loader *loader)
{
	const GeminiSettings *settings = loader->settings;
	Collector *collector = loader->collector;
	for (guint i = 0; i < loader->files->len; i++) {
		const File *file = &g_array_index(loader->files, File, i);
		Decision *decision =
			collector_propose(collector, file->scope, KIND_SETTINGS, file->path);
		if (!decision)
			return;
		decision->code = DECISION_APPLIES;
		if (settings->fault.cause.file == file->path &&
		    gemini_settings_stop_client(settings, collector->options)) {
			decision->code = DECISION_FATAL;
			decision->cause = settings->fault.cause;
			decision->remedy = settings->fault.remedy;
		}
	}
}

GeminiSettings *gemini_settings_load(Collector *collector)
{
	GeminiSettings *settings = g_new(GeminiSettings, 1);
	*settings = (GeminiSettings){
		.names = g_ptr_array_new(),
		.markers = g_ptr_array_new(),
		.included = g_ptr_array_new(),
		.ignore_files = g_ptr_array_new(),
	};
	g_autoptr(GArray) files = g_array_new(FALSE, FALSE, sizeof(File));
	g_array_set_clear_func(files, file_clear);
	Loader loader = { collector, settings, files };
	add_files(&loader);
	read_names(&loader);
	read_markers(&loader);
	read_ignore_files(&loader);
	read_included(&loader);
	read_switches(&loader);
	decide_files(&loader);
	return settings;
}

void gemini_settings_free(GeminiSettings *settings)
{
	g_ptr_array_unref(settings->names);
	g_ptr_array_unref(settings->markers);
	g_ptr_array_unref(settings->included);
	g_ptr_array_unref(settings->ignore_files);
	g_free(settings);
}

bool gemini_settings_stop_client(const GeminiSettings *settings, const LaunchOptions *options)
{
	return settings->fault.cause.text && !(settings->fault.folder && options->project_only);
}
