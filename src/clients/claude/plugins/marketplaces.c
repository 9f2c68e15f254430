#include "marketplaces.h"

#include "ctxfs/base/path.h"
#include "ctxfs/base/word_list.h"
#include "installs.h"
#include "manifest.h"
#include "marketplace_policy.h"

#include <string.h>

#define CATALOGUE ".claude-plugin/marketplace.json"

struct Marketplaces {
	Collector *collector;
	const Config *config;
	char *known_path;
	JsonFile *known;     /* NULL if there is none */
	Cause known_fault;   /* which voids it */
	Installs *installs;  /* NULL until it is needed */
	GHashTable *by_name; /* -> Marketplace */
};

typedef struct {
	char *refusal;   /* why none of its plugins loads; if it is set, the rest may be missing */
	bool is_unknown; /* it differs from user to user, which --project-only leaves out */
	bool is_local;   /* its plugins are read in place */
	bool is_private; /* the repository names it, but it is outside */
	char *root, *path;
	JsonFile *catalogue;
	GHashTable *entries; /* name -> the first entry of that name */
} Marketplace;

static void marketplace_free(void *data)
{
	Marketplace *marketplace = data;
	g_hash_table_unref(marketplace->entries);
	g_clear_pointer(&marketplace->catalogue, json_file_unref);
	g_free(marketplace->refusal);
	g_free(marketplace->root);
	g_free(marketplace->path);
	g_free(marketplace);
}

Marketplaces *marketplaces_new(Collector *collector, const Config *config)
{
	g_autofree char *store = plugin_store(config);
	Marketplaces *all = g_new(Marketplaces, 1);
	*all = (Marketplaces){ collector, config, path_join(store, "known_marketplaces.json"),
			       .by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
								marketplace_free) };
	if (!config->options->project_only)
		all->known = json_file_load(collector->source, all->known_path);
	if (all->known)
		all->known_fault = plugin_json_find_fault(all->known);
	return all;
}

void marketplaces_free(Marketplaces *all)
{
	g_hash_table_unref(all->by_name);
	g_clear_pointer(&all->installs, installs_free);
	g_clear_pointer(&all->known, json_file_unref);
	g_free(all->known_path);
	g_free(all);
}

static char *describe_fault(const Marketplaces *all, const char *path, const char *problem,
			    int line)
{
	g_autofree char *position = display_position(all->config->options, path, line);
	return g_strconcat(position, ": ", problem, NULL);
}

static bool is_local(const cJSON *source)
{
	const char *kind = member_string(source, "source");
	return kind && word_list_has("directory file", kind) && member_string(source, "path");
}

/* `location` is the marketplace's folder, or else its catalogue. */
static void set_location(const Marketplaces *all, Marketplace *marketplace, const char *location)
{
	g_autofree char *path = path_resolve(all->config->git.checkout, location);
	bool is_file = source_find(all->collector->source, path)->type == SOURCE_FILE;
	marketplace->path = is_file ? g_strdup(path) : path_join(path, CATALOGUE);
	marketplace->root = path_resolve(marketplace->path, "../..");
}

/* The `source` that the settings give the marketplace `name`. */
static Setting find_declaration(const Config *config, const char *name)
{
	Setting declared = settings_get(config->settings, "extraKnownMarketplaces", name);
	if (!declared.value)
		declared = settings_get(config->settings, "additionalMarketplaces", name);
	declared.value = json_get(declared.value, "source");
	return declared;
}

static bool is_trusted(const Marketplaces *all, Setting declared)
{
	return !settings_file_is_projects(declared.file) ||
	       config_is_trusted(all->config, all->collector->source);
}

/* The client adds a project's marketplace while it runs, so it counts from the next launch. */
static bool holds_at_once(const Marketplaces *all, Setting declared)
{
	return declared.value &&
	       (all->config->options->project_only ||
		(declared.file->scope != SCOPE_PROJECT && is_trusted(all, declared)));
}

static char *explain_absence(const Marketplaces *all, Setting declared)
{
	if (all->known_fault.text)
		return describe_fault(all, all->known_path, all->known_fault.text,
				      all->known_fault.line);
	if (!declared.value)
		return g_strdup("its marketplace has not been added");
	if (!is_trusted(all, declared))
		return g_strdup("its marketplace is added only once the project is trusted");
	return g_strdup("its marketplace has not been added yet; the next launch adds it");
}

/* Finds the marketplace's root and catalogue. Returns a new string with what stops it, or NULL. */
static char *place(const Marketplaces *all, Marketplace *marketplace, const char *name)
{
	const LaunchOptions *options = all->config->options;
	Setting declared = find_declaration(all->config, name);
	const cJSON *known =
		all->known && !all->known_fault.text ? json_get(all->known->root, name) : NULL;
	const cJSON *source = json_get(known, "source");
	const char *location = member_string(known, "installLocation");
	bool holds = holds_at_once(all, declared);
	if (holds && source && !marketplace_sources_agree(source, declared.value))
		return g_strdup("the settings give its marketplace another source than it was "
				"added from");
	if (holds && !source && is_local(declared.value))
		source = declared.value;

	const char *bar = source ? marketplace_policy_find_bar(all->config, source) : NULL;
	if (bar)
		return g_strdup_printf("%s in the managed settings bars its marketplace", bar);
	marketplace->is_local = is_local(source);
	if (!location && marketplace->is_local)
		location = member_string(source, "path");
	if (source && location)
		set_location(all, marketplace, location);
	bool is_inside = marketplace->root && path_below(options->repository, marketplace->root);
	marketplace->is_unknown = options->project_only && !is_inside;
	marketplace->is_private = marketplace->is_local && !is_inside && declared.value &&
				  settings_file_is_projects(declared.file);
	return marketplace->root ? NULL : explain_absence(all, declared);
}

/* Returns a new string with what is wrong with the catalogue, or NULL. */
static char *read_catalogue(const Marketplaces *all, Marketplace *marketplace)
{
	const JsonFile *file = marketplace->catalogue =
		json_file_load(all->collector->source, marketplace->path);
	if (!file)
		return describe_fault(all, marketplace->path, "there is no such file", 0);
	if (file->problem)
		return describe_fault(all, marketplace->path, file->problem, file->problem_line);
	const cJSON *entries = json_get(file->root, "plugins");
	if (!member_string(file->root, "name") ||
	    !member_string(json_get(file->root, "owner"), "name") || !cJSON_IsArray(entries))
		return describe_fault(all, marketplace->path,
				      "it needs a \"name\", an \"owner\" with a name, and a list "
				      "\"plugins\"",
				      0);
	const cJSON *entry = NULL;
	cJSON_ArrayForEach (entry, entries) {
		const char *name = member_string(entry, "name");
		if (name && !g_hash_table_contains(marketplace->entries, name))
			g_hash_table_insert(marketplace->entries, (char *)name, (cJSON *)entry);
	}
	return NULL;
}

static const Marketplace *find_marketplace(Marketplaces *all, const char *name)
{
	Marketplace *marketplace = g_hash_table_lookup(all->by_name, name);
	if (marketplace)
		return marketplace;
	marketplace = g_new0(Marketplace, 1);
	marketplace->entries = g_hash_table_new(g_str_hash, g_str_equal);
	g_hash_table_insert(all->by_name, g_strdup(name), marketplace);
	marketplace->refusal = place(all, marketplace, name);
	if (!marketplace->refusal && !marketplace->is_unknown)
		marketplace->refusal = read_catalogue(all, marketplace);
	return marketplace;
}

/* A new string with the folder that an entry's `source` names; NULL if it is no such path. */
static char *folder_of_source(const Marketplace *marketplace, const char *source)
{
	if (g_str_has_prefix(source, "./") || strcmp(source, ".") == 0)
		return path_resolve(marketplace->root, source);
	const char *base =
		member_string(json_get(marketplace->catalogue->root, "metadata"), "pluginRoot");
	if (!base || strchr(source, '/'))
		return NULL;
	g_autofree char *folder = path_resolve(marketplace->root, base);
	return path_resolve(folder, source);
}

static bool locate_in_place(const Marketplace *marketplace, Plugin *plugin, Collector *collector,
			    const cJSON *source)
{
	ManifestFault fault = manifest_find_fault(plugin->entry.value);
	g_autofree char *root = folder_of_source(marketplace, source->valuestring);
	if (!root || !path_below(marketplace->root, root))
		fault = (ManifestFault){ source,
					 "a path inside the marketplace that starts with ./" };
	if (fault.member)
		return manifest_refuse(plugin, collector, plugin->entry, fault);
	plugin_set_root(plugin, collector, root);
	plugin->is_private = marketplace->is_private;
	const SourceFile *found = source_find(collector->source, root);
	return found->type != SOURCE_FOLDER ||
	       path_below(source_find(collector->source, marketplace->root)->path, found->path) ||
	       plugin_refuse(plugin, collector, "its folder is a link out of its marketplace");
}

static bool locate_copy(Marketplaces *all, Plugin *plugin)
{
	if (!all->installs)
		all->installs = installs_load(all->collector->source, all->config);
	if (!installs_locate(all->installs, plugin, all->collector))
		return false;
	if (manifest_find_fault(plugin->entry.value).member) /* the copy loads without its entry */
		plugin->entry = (PluginValue){ 0 };
	return true;
}

static bool leave_unknown(Plugin *plugin)
{
	plugin->decision->code = DECISION_PLUGIN_UNKNOWN;
	return false;
}

bool marketplaces_locate(Marketplaces *all, Plugin *plugin, const char *name)
{
	Collector *collector = all->collector;
	const Marketplace *marketplace = find_marketplace(all, name);
	if (marketplace->is_unknown)
		return leave_unknown(plugin);
	if (marketplace->refusal)
		return plugin_refuse(plugin, collector, "%s", marketplace->refusal);
	const cJSON *entry = g_hash_table_lookup(marketplace->entries, plugin->name);
	if (!entry)
		return plugin_refuse_file(plugin, collector, marketplace->path,
					  "it lists no plugin of this name", 0);

	g_ptr_array_add(plugin->files, g_rc_box_acquire(marketplace->catalogue));
	plugin->entry = (PluginValue){ entry, marketplace->catalogue,
				       collector_keep(collector, marketplace->path) };
	const cJSON *source = json_get(entry, "source");
	plugin->shares_root = cJSON_IsString(source) && word_list_has(". ./", source->valuestring);
	if (marketplace->is_local && cJSON_IsString(source))
		return locate_in_place(marketplace, plugin, collector, source);
	return collector->options->project_only ? leave_unknown(plugin) : locate_copy(all, plugin);
}

const char *marketplaces_find_new_name(Marketplaces *all, const char *name, const char *plugin)
{
	const Marketplace *marketplace = find_marketplace(all, name);
	if (!marketplace->catalogue || g_hash_table_contains(marketplace->entries, plugin))
		return NULL;
	return member_string(json_get(marketplace->catalogue->root, "renames"), plugin);
}

bool marketplaces_list(Marketplaces *all, const char *name, const char *plugin)
{
	return g_hash_table_contains(find_marketplace(all, name)->entries, plugin);
}
