#include "installs.h"

#include "../names.h"
#include "ctxfs/base/path.h"
#include "ctxfs/base/word_list.h"

#include <string.h>

struct Installs {
	const Config *config;
	char *path;
	JsonFile *file; /* NULL if there is none */
	bool is_version_1;
	Cause fault;       /* one fault voids the whole file */
	GHashTable *by_id; /* -> a list of installs; in version 1, a single one */
};

static bool list_is_valid(const cJSON *list)
{
	const cJSON *install = NULL;
	cJSON_ArrayForEach (install, list) {
		const char *scope = member_string(install, "scope");
		if (!scope || !word_list_has("managed user project local", scope) ||
		    !member_string(install, "installPath"))
			return false;
	}
	return cJSON_IsArray(list);
}

static Cause index_file(Installs *installs)
{
	const JsonFile *file = installs->file;
	Cause fault = plugin_json_find_fault(file);
	if (fault.text)
		return fault;
	const cJSON *plugins = json_get(file->root, "plugins");
	if (!cJSON_IsObject(plugins))
		return (Cause){ .text = "it needs an object \"plugins\"" };
	installs->is_version_1 = cJSON_GetNumberValue(json_get(file->root, "version")) != 2;
	const cJSON *member = NULL;
	cJSON_ArrayForEach (member, plugins) {
		if (installs->is_version_1 ? !member_string(member, "version")
					   : !list_is_valid(member))
			return (Cause){ "an entry is not valid, which voids them all",
					.line = json_file_line(file, member) };
		g_hash_table_insert(installs->by_id, member->string, (cJSON *)member);
	}
	return (Cause){ 0 };
}

Installs *installs_load(Source *source, const Config *config)
{
	g_autofree char *store = plugin_store(config);
	Installs *installs = g_new(Installs, 1);
	*installs = (Installs){ config, path_join(store, "installed_plugins.json"),
				.by_id = g_hash_table_new(g_str_hash, g_str_equal) };
	installs->file = json_file_load(source, installs->path);
	if (installs->file)
		installs->fault = index_file(installs);
	return installs;
}

void installs_free(Installs *installs)
{
	g_hash_table_unref(installs->by_id);
	g_clear_pointer(&installs->file, json_file_unref);
	g_free(installs->path);
	g_free(installs);
}

char *installs_folder(const Config *config, const char *marketplace, const char *name)
{
	g_autofree char *store = plugin_store(config);
	g_autofree char *outer = name_make_plain(marketplace);
	g_autofree char *inner = name_make_plain(name);
	return g_build_filename(store, "cache", outer, inner, NULL);
}

/* An install for a project counts in every folder and worktree of its repository. */
static bool counts_here(const Config *config, Source *source, const cJSON *install)
{
	if (word_list_has("managed user", member_string(install, "scope")))
		return true;
	const char *project = member_string(install, "projectPath");
	if (!project || !g_path_is_absolute(project))
		return false;
	g_autofree char *folder = path_resolve("/", project);
	g_auto(GitLayout) git = git_layout_find(source, folder);
	return strcmp(git.checkout, config->git.checkout) == 0;
}

static void take_install(const Installs *installs, Plugin *plugin, Collector *collector,
			 const cJSON *install)
{
	g_autofree char *root =
		path_resolve(collector->options->launch_dir, member_string(install, "installPath"));
	plugin_set_root(plugin, collector, root);
	const cJSON *declared = json_get(install, "entryDeclarations");
	if (!cJSON_IsObject(declared))
		return;
	g_ptr_array_add(plugin->files, g_rc_box_acquire(installs->file));
	plugin->entry = (PluginValue){ declared, installs->file,
				       collector_keep(collector, installs->path) };
	const char *source = member_string(declared, "relativeSource");
	plugin->shares_root = source && word_list_has(". ./", source);
}

bool installs_locate(const Installs *installs, Plugin *plugin, Collector *collector)
{
	if (installs->fault.text)
		return plugin_refuse_file(plugin, collector, installs->path, installs->fault.text,
					  installs->fault.line);
	const cJSON *list = g_hash_table_lookup(installs->by_id, plugin->decision->name);
	if (!list || !list->child)
		return plugin_refuse(plugin, collector, "it is not installed");
	if (installs->is_version_1) {
		g_autofree char *root =
			path_resolve(plugin->decision->file, member_string(list, "version"));
		plugin_set_root(plugin, collector, root);
		return true;
	}
	const cJSON *install = NULL;
	cJSON_ArrayForEach (install, list) {
		if (counts_here(installs->config, collector->source, install)) {
			take_install(installs, plugin, collector, install);
			return true;
		}
	}
	return plugin_refuse(plugin, collector, "it is installed only for another project");
}
