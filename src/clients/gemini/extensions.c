#include "extensions.h"

#include "ctxfs/base/path.h"
#include "ctxfs/engine/folder_walk.h"
#include "jsonc.h"
#include "names.h"
#include "variables.h"

#include <string.h>

/* An override is a folder, with a * if it counts below too, and with a ! if it disables. */
static bool override_applies(const char *override, const char *launch_dir)
{
	g_autofree char *named = g_strdup(override + (*override == '!'));
	bool counts_below = g_str_has_suffix(named, "*");
	named[strlen(named) - counts_below] = '\0';
	g_autofree char *folder = path_resolve("/", named);
	const char *below = path_below(folder, launch_dir);
	return below && (counts_below || !*below);
}

static bool is_enabled(const cJSON *enablement, const char *name, const char *launch_dir)
{
	bool enabled = true;
	const cJSON *override = NULL;
	cJSON_ArrayForEach (override, json_get(json_get(enablement, name), "overrides"))
		if (cJSON_IsString(override) && override_applies(override->valuestring, launch_dir))
			enabled = *override->valuestring != '!';
	return enabled;
}

static Jsonc *load_in(Source *source, const char *folder, const char *name)
{
	g_autofree char *path = path_join(folder, name);
	return jsonc_load(source, path);
}

/* An extension that is linked has only a note where it is installed, which names its folder. */
static char *find_folder(Source *source, const char *installed)
{
	g_autoptr(Jsonc) note = load_in(source, installed, ".gemini-extension-install.json");
	const char *type = member_string(jsonc_root(note), "type");
	const char *origin = member_string(jsonc_root(note), "source");
	return path_resolve(installed, g_strcmp0(type, "link") == 0 && origin ? origin : ".");
}

static void add_file(GPtrArray *files, const char *folder, const char *name)
{
	g_autofree char *path = path_resolve(folder, name);
	if (path_below(folder, path))
		g_ptr_array_add(files, g_steal_pointer(&path));
}

static void add_extension(Collector *collector, const char *folder, const cJSON *enablement,
			  GPtrArray *files)
{
	g_autoptr(Jsonc) file = load_in(collector->source, folder, "gemini-extension.json");
	const cJSON *manifest = jsonc_root(file);
	const char *name = member_string(manifest, "name");
	if (!name || !json_get(manifest, "version") ||
	    !is_enabled(enablement, name, collector->options->launch_dir))
		return;

	const cJSON *names = json_get(manifest, "contextFileName");
	if (!cJSON_IsArray(names))
		add_file(files, folder, cJSON_IsString(names) ? names->valuestring : GEMINI_MD);
	const cJSON *item = NULL;
	cJSON_ArrayForEach (item, names)
		if (cJSON_IsString(item))
			add_file(files, folder, item->valuestring);
}

GPtrArray *extensions_find_files(Collector *collector)
{
	Source *source = collector->source;
	g_autofree char *home = path_join(variables_user_dir(collector), "extensions");
	g_autoptr(GPtrArray) names = folder_names(collector, source_find(source, home), true);
	g_autoptr(Jsonc) enablement = load_in(source, home, "extension-enablement.json");
	GPtrArray *files = g_ptr_array_new_with_free_func(g_free);
	for (guint i = 0; i < names->len; i++) {
		g_autofree char *installed = path_join(home, names->pdata[i]);
		g_autofree char *folder = find_folder(source, installed);
		add_extension(collector, folder, jsonc_root(enablement), files);
	}
	return files;
}
