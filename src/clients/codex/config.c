/*
 * From the weakest, the files are the system's, the user's, those of the project from its root
 * down, and the organisation's managed one. Tables are merged, and any other value replaces a
 * weaker one.
 *
 * It takes two rounds. The files outside the project say where its root is and which of its folders
 * are trusted. Then the files of those folders join them.
 */
#include "config.h"

#include "../unicode_space.h"
#include "ctxfs/base/path.h"
#include "keys.h"
#include "names.h"
#include "roots.h"
#include "text.h"

#include <string.h>

#define MANAGED_CONFIG "managed_config.toml"
#define DEFAULT_CAP_BYTES 32768
#define MAX_NAMES 200

typedef struct {
	CodexConfig *config;
	Collector *collector;
	const LaunchOptions *options;
	char *checkout; /* see checkout_of() */
} Loader;

typedef struct {
	const TomlValue *value; /* NULL if no file has it */
	const CodexFile *file;
} Setting;

static const TomlValue *member_in_force(const CodexFile *file, const char *key)
{
	bool counts = file->decision->code == DECISION_APPLIES &&
		      !(file->decision->scope == SCOPE_PROJECT && codex_key_is_personal(key));
	return counts ? toml_get(file->root, key) : NULL;
}

/* The strongest value at `keys`, a path through tables that ends in NULL. */
static Setting find_at(const CodexConfig *config, const char *const *keys)
{
	for (guint i = config->files->len; i-- > 0;) {
		const CodexFile *file = config->files->pdata[i];
		const TomlValue *value = member_in_force(file, keys[0]);
		for (const char *const *key = keys + 1; *key; key++)
			value = toml_get(value, *key);
		if (value)
			return (Setting){ value, file };
	}
	return (Setting){ 0 };
}
#define FIND(config, ...) find_at(config, (const char *const[]){ __VA_ARGS__, NULL })

static Cause cause_of(Setting setting, const char *text)
{
	if (!setting.value)
		return (Cause){ .text = text };
	return (Cause){ text, setting.file->decision->file, setting.value->line };
}

/*
 * Failures
 */

/* Notes that `problem` in `file` stops Codex. Always returns false. */
static bool fail(Loader *loader, const CodexFile *file, const char *problem, int line)
{
	Decision *decision = file->decision;
	decision->code = DECISION_FATAL;
	decision->cause = (Cause){ collector_keep(loader->collector, problem), .line = line };
	g_autofree char *place = display_position(loader->options, decision->file, line);
	g_autofree char *failure = g_strdup_printf("%s: %s; correct that file", place, problem);
	loader->config->failure = collector_keep(loader->collector, failure);
	return false;
}

static bool check_projects(Loader *loader, const CodexFile *file)
{
	const TomlValue *projects = member_in_force(file, CODEX_PROJECTS_KEY);
	bool is_table = projects && projects->type == TOML_TYPE_TABLE;
	for (guint i = 0; is_table && i < projects->items->len; i++) {
		const TomlValue *entry = projects->items->pdata[i];
		const TomlValue *level = toml_get(entry, CODEX_TRUST_KEY);
		const char *fault = codex_project_find_fault(entry);
		if (!fault)
			continue;
		Setting strongest = level ? FIND(loader->config, CODEX_PROJECTS_KEY, entry->key,
						 CODEX_TRUST_KEY)
					  : FIND(loader->config, CODEX_PROJECTS_KEY, entry->key);
		if (strongest.file == file)
			return fail(loader, file, fault, strongest.value->line);
	}
	return true;
}

/* A wrong value does no harm where a stronger file replaces it. */
static bool check_values(Loader *loader, bool is_first_round)
{
	for (guint i = 0; i < loader->config->files->len; i++) {
		const CodexFile *file = loader->config->files->pdata[i];
		for (guint at = 0; file->root && at < file->root->items->len; at++) {
			const TomlValue *value = file->root->items->pdata[at];
			if (is_first_round && !g_str_equal(value->key, CODEX_MARKERS_KEY) &&
			    !g_str_equal(value->key, CODEX_PROJECTS_KEY))
				continue;
			g_autofree char *fault = codex_key_find_fault(value);
			if (fault && FIND(loader->config, value->key).value == value)
				return fail(loader, file, fault, value->line);
		}
		if (!check_projects(loader, file))
			return false;
	}
	return true;
}

/* The file that replaces Codex's own prompt is no layer, but Codex must be able to read it. */
static bool check_prompt_file(Loader *loader)
{
	Setting setting = FIND(loader->config, CODEX_PROMPT_KEY);
	if (!setting.value || loader->options->project_only)
		return true;
	const char *written = setting.value->text;
	g_autofree char *folder = g_path_get_dirname(setting.file->decision->file);
	g_autofree char *path = g_str_has_prefix(written, "~/")
					? path_resolve(loader->options->home, written + 2)
					: path_resolve(folder, written);
	Source *source = loader->collector->source;
	const SourceFile *found = source_find(source, path);
	const Document *document = codex_document_at(source, path);
	bool is_wrong = found->type == SOURCE_ABSENT || found->type == SOURCE_FOLDER ||
			(document && !document->content);
	return !is_wrong ||
	       fail(loader, setting.file, CODEX_PROMPT_KEY " names no file with text in it",
		    setting.value->line);
}

/*
 * The files
 */

static bool check_file(Loader *loader, const CodexFile *file, bool applies)
{
	bool stops = file->fault == CODEX_FAULT_UNREADABLE ||
		     (applies && file->fault == CODEX_FAULT_SYNTAX);
	return !stops || fail(loader, file, file->problem.text, file->problem.line);
}

static bool add_outer_file(Loader *loader, Scope scope, const char *folder, const char *name)
{
	g_autofree char *path = path_join(folder, name);
	CodexFile *file = codex_file_load(loader->collector, scope, path);
	if (file)
		g_ptr_array_add(loader->config->files, file);
	return !file || check_file(loader, file, true);
}

/* Nothing in this file bears on instructions, but its syntax must be right. */
static bool check_requirements(Loader *loader)
{
	g_autofree char *path = path_join(loader->options->managed_dir, "requirements.toml");
	CodexFile *file = codex_file_load(loader->collector, SCOPE_MANAGED, path);
	bool is_sound = !file || check_file(loader, file, true);
	g_clear_pointer(&file, codex_file_free);
	return is_sound;
}

static bool find_user_dir(Loader *loader)
{
	const LaunchOptions *options = loader->options;
	const char *chosen = g_environ_getenv(options->environment, CODEX_HOME_VARIABLE);
	if (!chosen || !*chosen) {
		g_autofree char *usual = path_join(options->home, CODEX_FOLDER);
		loader->config->user_dir = collector_keep(loader->collector, usual);
		return true;
	}
	g_autofree char *path = path_resolve(options->launch_dir, chosen);
	const SourceFile *found = source_find(loader->collector->source, path);
	if (found->type == SOURCE_FOLDER)
		loader->config->user_dir = collector_keep(loader->collector, found->path);
	else
		loader->config->failure =
			CODEX_HOME_VARIABLE " names no folder; create that, or unset the variable";
	return found->type == SOURCE_FOLDER;
}

static bool add_outer_files(Loader *loader)
{
	const char *managed_dir = loader->options->managed_dir;
	return find_user_dir(loader) && check_requirements(loader) &&
	       add_outer_file(loader, SCOPE_MANAGED, managed_dir, CODEX_CONFIG_NAME) &&
	       add_outer_file(loader, SCOPE_USER, loader->config->user_dir, CODEX_CONFIG_NAME) &&
	       add_outer_file(loader, SCOPE_MANAGED, managed_dir, MANAGED_CONFIG) &&
	       check_values(loader, true);
}

/*
 * Trust. An entry names its folder by the exact text of the real path.
 */

static Setting trust_of(const Loader *loader, const char *folder)
{
	return FIND(loader->config, CODEX_PROJECTS_KEY, folder, CODEX_TRUST_KEY);
}

/* That of codex_find_checkout(), which is looked for only if any folder has an entry. */
static const char *checkout_of(Loader *loader)
{
	if (!loader->checkout && FIND(loader->config, CODEX_PROJECTS_KEY).value)
		loader->checkout =
			codex_find_checkout(loader->collector->source, loader->options->launch_dir);
	return loader->checkout;
}

static bool says(Setting level, const char *word)
{
	return level.value && g_str_equal(level.value->text, word);
}

/* What decides whether the settings file of `folder` applies. */
static Setting find_folder_trust(Loader *loader, const char *folder)
{
	Setting level = trust_of(loader, folder);
	if (!level.value)
		level = trust_of(loader, loader->config->walk->pdata[0]);
	return level.value || !checkout_of(loader) ? level : trust_of(loader, loader->checkout);
}

/* Instructions go by other entries than settings do, and an entry without a level counts too. */
static Cause find_distrust(Loader *loader)
{
	const char *folder = loader->options->launch_dir;
	if (!FIND(loader->config, CODEX_PROJECTS_KEY, folder).value && checkout_of(loader))
		folder = loader->checkout;
	Setting level = trust_of(loader, folder);
	return says(level, "untrusted") ? cause_of(level, CODEX_TRUST_KEY) : (Cause){ 0 };
}

static bool has_project_folder(const Loader *loader, const char *folder)
{
	Source *source = loader->collector->source;
	const char *user_dir = loader->config->user_dir;
	g_autofree char *path = path_join(folder, CODEX_FOLDER);
	const SourceFile *found = source_find(source, path);
	if (found->type == SOURCE_OUTSIDE || found->error == SOURCE_NOT_FETCHED)
		return true; /* so that its file gets a decision, which says so */
	return found->type == SOURCE_FOLDER &&
	       (!user_dir || found != source_find(source, user_dir));
}

/* --project-only has no user to ask, so it takes the project as trusted. */
static bool add_project_file(Loader *loader, const char *folder, GPtrArray *files)
{
	g_autofree char *path = path_join(folder, CODEX_CONFIG);
	CodexFile *file = has_project_folder(loader, folder)
				  ? codex_file_load(loader->collector, SCOPE_PROJECT, path)
				  : NULL;
	if (!file)
		return true;
	g_ptr_array_add(files, file);
	Setting level = find_folder_trust(loader, folder);
	bool applies = loader->options->project_only || says(level, "trusted");
	if (!applies) {
		file->decision->code = DECISION_NOT_TRUSTED;
		file->decision->cause = cause_of(level, CODEX_TRUST_KEY);
	}
	return check_file(loader, file, applies);
}

/* They are added together at the end, because none of them may grant trust to another. */
static bool add_project_files(Loader *loader)
{
	CodexConfig *config = loader->config;
	g_autoptr(GPtrArray) found = g_ptr_array_new();
	bool is_sound = true;
	for (guint i = 0; is_sound && i < config->walk->len; i++)
		is_sound = add_project_file(loader, config->walk->pdata[i], found);

	guint place = config->files->len; /* but the managed file stays the strongest */
	const CodexFile *last = place ? config->files->pdata[place - 1] : NULL;
	if (last && g_str_equal(path_name(last->decision->file), MANAGED_CONFIG))
		place--;
	for (guint i = 0; i < found->len; i++)
		g_ptr_array_insert(config->files, (int)(place + i), found->pdata[i]);
	return is_sound;
}

/*
 * What they say
 */

char *codex_fallback_name(const TomlValue *item)
{
	Span trimmed = unicode_trim(text_of(item->text));
	g_autofree char *name = g_strndup(trimmed.data, trimmed.length);
	bool is_name =
		*name && !strchr(name, '/') && !g_str_equal(name, ".") && !g_str_equal(name, "..");
	return is_name ? g_steal_pointer(&name) : NULL;
}

static void read_names(Loader *loader)
{
	GPtrArray *names = loader->config->names;
	Setting fallbacks = FIND(loader->config, CODEX_FALLBACKS_KEY);
	const GPtrArray *items = fallbacks.value ? fallbacks.value->items : NULL;
	loader->config->project_adds_names =
		items && fallbacks.file->decision->scope == SCOPE_PROJECT;
	for (guint i = 0; items && i < MIN(items->len, MAX_NAMES); i++) {
		g_autofree char *name = codex_fallback_name(items->pdata[i]);
		if (name && !g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL))
			g_ptr_array_add(names, (char *)collector_keep(loader->collector, name));
	}
	if (items && items->len > MAX_NAMES)
		collector_report(
			loader->collector, fallbacks.file->decision->scope, KIND_SETTINGS,
			fallbacks.file->decision->file, DECISION_OVER_LIMIT,
			(Cause){ "it has more than " G_STRINGIFY(MAX_NAMES) " fallback names",
				 .line = fallbacks.value->line });
}

static void load(Loader *loader)
{
	CodexConfig *config = loader->config;
	if (!loader->options->project_only && !add_outer_files(loader))
		return;
	config->walk = codex_find_walk(loader->collector->source, loader->options,
				       FIND(config, CODEX_MARKERS_KEY).value);
	if (!add_project_files(loader) || !check_values(loader, false) ||
	    !check_prompt_file(loader))
		return;

	read_names(loader);
	Setting cap = FIND(config, CODEX_CAP_KEY);
	config->cap = cap.value ? (size_t)cap.value->number : DEFAULT_CAP_BYTES;
	config->cap_cause = cause_of(cap, CODEX_CAP_KEY);
	if (!loader->options->project_only)
		config->distrust = find_distrust(loader);
}

CodexConfig *codex_config_load(Collector *collector)
{
	CodexConfig *config = g_new0(CodexConfig, 1);
	config->files = g_ptr_array_new_with_free_func((GDestroyNotify)codex_file_free);
	config->names = g_ptr_array_new();
	g_ptr_array_add(config->names, (char *)CODEX_OVERRIDE_MD);
	g_ptr_array_add(config->names, (char *)CODEX_AGENTS_MD);
	Loader loader = { config, collector, collector->options, NULL };
	load(&loader);
	g_free(loader.checkout);
	return config;
}

void codex_config_free(CodexConfig *config)
{
	g_ptr_array_unref(config->names);
	g_clear_pointer(&config->walk, g_ptr_array_unref);
	g_ptr_array_unref(config->files);
	g_free(config);
}
