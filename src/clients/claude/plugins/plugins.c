#include "plugins.h"

#include "../names.h"
#include "../settings/schema.h"
#include "ctxfs/base/path.h"
#include "ctxfs/base/word_list.h"
#include "ctxfs/engine/explain.h"
#include "ctxfs/engine/folder_walk.h"
#include "ctxfs/engine/privacy.h"
#include "dependencies.h"
#include "installs.h"
#include "manifest.h"
#include "marketplace_policy.h"
#include "marketplaces.h"
#include "parts.h"

#include <string.h>

#define MAX_PLUGINS 200

/* What stands for the marketplace in the id of a plugin that has none. */
#define INLINE "inline"
#define SKILLS_DIR "skills-dir"
#define BUILT_IN "builtin"

/* The strongest value of one id in `enabledPlugins`. */
typedef struct {
	char *id;
	char *name;              /* the part before the last @ */
	const char *marketplace; /* the part after it; NULL if that names no real marketplace */
	bool is_on;
	Scope scope;
	const char *private_file; /* the settings file that names it, if that must not be quoted */
} Choice;

typedef struct {
	Collector *collector;
	const Config *config;
	GPtrArray *choices;         /* of Choice, in the order of their first mention */
	GHashTable *by_id;          /* the same */
	Plugins *plugins;           /* those that do not load too */
	Marketplaces *marketplaces; /* NULL until they are needed */
	size_t candidates, renames;
} Search;

static void choice_free(void *data)
{
	Choice *choice = data;
	g_free(choice->id);
	g_free(choice->name);
	g_free(choice);
}

static void set_choice(Search *search, const char *id, bool is_on, Scope scope,
		       const char *private_file)
{
	Choice *choice = g_hash_table_lookup(search->by_id, id);
	if (!choice) {
		choice = g_new0(Choice, 1);
		choice->id = g_strdup(id);
		const char *at = strrchr(choice->id, '@');
		choice->name = at ? g_strndup(id, at - choice->id) : g_strdup(id);
		if (at && !word_list_has(INLINE " " SKILLS_DIR " " BUILT_IN, at + 1))
			choice->marketplace = at + 1;
		g_ptr_array_add(search->choices, choice);
		g_hash_table_insert(search->by_id, choice->id, choice);
	}
	choice->is_on = is_on;
	choice->scope = scope;
	choice->private_file = private_file;
}

static void add_choices(Search *search, const cJSON *settings, Scope scope,
			const char *private_file)
{
	const cJSON *member = NULL;
	cJSON_ArrayForEach (member, json_get(settings, "enabledPlugins"))
		if (member->string)
			set_choice(search, member->string, cJSON_IsTrue(member), scope,
				   private_file);
}

static void add_choices_of_folder(Search *search, const char *folder, const char *name, Scope scope)
{
	g_autofree char *path = path_join(folder, name);
	g_autoptr(JsonFile) json = json_file_load(search->collector->source, path);
	if (json && cJSON_IsObject(json->root) && !schema_find_fault(json->root).member)
		add_choices(search, json->root, scope, NULL);
}

/* Of an added folder's settings the client takes only this key, as the weakest of all. */
static void read_choices(Search *search)
{
	const Config *config = search->config;
	const GPtrArray *added = config->options->add_dirs;
	for (guint i = 0; i < added->len; i++) {
		add_choices_of_folder(search, added->pdata[i], PROJECT_SETTINGS, SCOPE_PROJECT);
		add_choices_of_folder(search, added->pdata[i], LOCAL_SETTINGS, SCOPE_LOCAL);
	}
	for (guint i = 0; i < config->settings->len; i++) {
		const SettingsFile *file = config->settings->pdata[i];
		add_choices(search, file->json->root, file->scope,
			    file->is_private ? file->path : NULL);
	}
}

static Marketplaces *marketplaces_of(Search *search)
{
	if (!search->marketplaces)
		search->marketplaces = marketplaces_new(search->collector, search->config);
	return search->marketplaces;
}

/* A plugin of a marketplace keeps its name from `plugin`, even while it is disabled. Or NULL. */
static const Choice *find_disabled_namesake(Search *search, const Plugin *plugin)
{
	for (guint i = 0; i < search->choices->len; i++) {
		const Choice *choice = search->choices->pdata[i];
		if (choice->is_on || !choice->marketplace ||
		    strcmp(choice->name, plugin->name) != 0)
			continue;
		if (plugin->origin == ORIGIN_OPTION
			    ? choice->scope == SCOPE_MANAGED
			    : marketplaces_list(marketplaces_of(search), choice->marketplace,
						choice->name))
			return choice;
	}
	return NULL;
}

/* Adds a plugin that loads so far. NULL past the limit, which the first plugin past it reports. */
static Plugin *add_plugin(Search *search, PluginOrigin origin, Scope scope, const char *root,
			  const char *name, const char *marketplace)
{
	Plugin *plugin = search->candidates++ <= MAX_PLUGINS
				 ? plugin_new(search->collector, origin, scope, root)
				 : NULL;
	if (!plugin)
		return NULL;
	plugin_set_name(plugin, search->collector, name, marketplace);
	g_ptr_array_add(search->plugins, plugin);
	if (search->candidates <= MAX_PLUGINS)
		return plugin;
	plugin_refuse(
		plugin, search->collector,
		"it and the rest are past ctxfs's limit of %d plugins, so Claude Code may differ",
		MAX_PLUGINS);
	return NULL;
}

static bool open_plugin(Plugin *plugin, Collector *collector)
{
	const char *root = plugin->decision->file;
	const SourceFile *found = source_find(collector->source, root);
	if (found->type == SOURCE_FOLDER)
		return manifest_read(plugin, collector);
	if (found->type == SOURCE_OUTSIDE) {
		plugin->decision->code = DECISION_PLUGIN_UNKNOWN;
		return false;
	}
	if (found->type == SOURCE_FILE && g_str_has_suffix(root, ".zip"))
		return plugin_refuse(plugin, collector,
				     "ctxfs does not open an archive, though Claude Code does");
	return plugin_refuse(plugin, collector, "its folder cannot be opened: %s",
			     found->type == SOURCE_UNREADABLE ? g_strerror(found->error)
							      : "there is none");
}

/*
 * Adds a plugin that needs no setting, unless one turns it off. Returns it if it loads so far. Its
 * id follows from the name in its manifest.
 */
static Plugin *add_unlisted(Search *search, PluginOrigin origin, Scope scope, const char *root)
{
	Collector *collector = search->collector;
	const char *marketplace = origin == ORIGIN_OPTION ? INLINE : SKILLS_DIR;
	Plugin *plugin = add_plugin(search, origin, scope, root, path_name(root), marketplace);
	if (!plugin || !open_plugin(plugin, collector))
		return NULL;
	plugin_set_name(plugin, collector, plugin->name, marketplace);
	const Choice *choice = g_hash_table_lookup(search->by_id, plugin->decision->name);
	const Choice *namesake = find_disabled_namesake(search, plugin);
	if (choice && !choice->is_on)
		plugin->decision->code = DECISION_PLUGIN_OFF;
	else if (namesake)
		plugin_refuse(plugin, collector, "%s has the same name, and is disabled",
			      namesake->id);
	else if (origin == ORIGIN_OPTION &&
		 config_is_set_by_managed(search->config, "disableSideloadFlags"))
		plugin_refuse(plugin, collector,
			      "with disableSideloadFlags in the managed settings, Claude Code "
			      "refuses to start with it");
	else if (!choice && cJSON_IsFalse(json_get(plugin->manifest.value, "defaultEnabled")))
		plugin_refuse(
			plugin, collector,
			"its manifest has \"defaultEnabled\": false, and no setting enables it");
	return plugin_loads(plugin) ? plugin : NULL;
}

/* A new list of the folders in `folder` that have a manifest. */
static GPtrArray *find_plugins_in(Collector *collector, const char *folder)
{
	GPtrArray *roots = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GPtrArray) names =
		folder_names(collector, source_find(collector->source, folder), true);
	for (guint i = 0; i < names->len; i++) {
		const char *name = names->pdata[i];
		g_autofree char *root = path_join(folder, name);
		if (*name != '.' && manifest_is_in(collector->source, root))
			g_ptr_array_add(roots, g_steal_pointer(&root));
	}
	return roots;
}

/* `folder` is a plugin, or else a folder of them. */
static void add_option_folder(Search *search, const char *folder)
{
	g_autoptr(GPtrArray) roots = parts_are_in(search->collector->source, folder)
					     ? g_ptr_array_new()
					     : find_plugins_in(search->collector, folder);
	if (roots->len == 0)
		add_unlisted(search, ORIGIN_OPTION, SCOPE_OPTION, folder);
	for (guint i = 0; i < roots->len; i++)
		add_unlisted(search, ORIGIN_OPTION, SCOPE_OPTION, roots->pdata[i]);
}

static void add_option_plugins(Search *search)
{
	const LaunchOptions *options = search->config->options;
	for (guint i = 0; options->plugin_dirs && i < options->plugin_dirs->len; i++)
		add_option_folder(search, options->plugin_dirs->pdata[i]);

	g_autofree char *variable = config_variable_text(search->config, PLUGIN_DIRS_VARIABLE);
	g_auto(GStrv) folders = g_strsplit(variable, ":", -1);
	for (char **written = folders; *written; written++) {
		bool in_home = g_str_has_prefix(*written, "~/");
		g_autofree char *folder =
			path_resolve(options->home, *written + (in_home ? strlen("~/") : 0));
		if (in_home || g_path_is_absolute(*written))
			add_option_folder(search, folder);
	}
}

/* The first plugin before `plugin` that loads and has its name; or NULL. */
static Plugin *find_namesake(const Search *search, const Plugin *plugin)
{
	for (guint i = 0; search->plugins->pdata[i] != plugin; i++) {
		Plugin *other = search->plugins->pdata[i];
		if (plugin_loads(other) && strcmp(other->name, plugin->name) == 0)
			return other;
	}
	return NULL;
}

static void replace(Plugin *loser, const Plugin *winner, Collector *collector)
{
	plugin_refuse(loser, collector, "%s has the same name, and replaces it",
		      winner->decision->name);
}

/* The id would show in the name, in the folder and perhaps in the cause. */
static void hide_id(Plugin *plugin, Collector *collector, const char *private_file)
{
	plugin_set_root(plugin, collector, private_file);
	plugin->decision->name = plugin->decision->plugin = PRIVATE_TEXT;
	plugin->decision->cause = (Cause){ .text = "--reveal says why" };
}

static void add_listed(Search *search, const Choice *choice)
{
	Collector *collector = search->collector;
	g_autofree char *usual_root =
		installs_folder(search->config, choice->marketplace, choice->name);
	Plugin *plugin = add_plugin(search, ORIGIN_MARKETPLACE, choice->scope, usual_root,
				    choice->name, choice->marketplace);
	if (!plugin)
		return;
	if (!marketplaces_locate(marketplaces_of(search), plugin, choice->marketplace) ||
	    !open_plugin(plugin, collector)) {
		if (choice->private_file)
			hide_id(plugin, collector, choice->private_file);
		return;
	}
	Plugin *namesake = find_namesake(search, plugin);
	if (!namesake || namesake->origin != ORIGIN_OPTION)
		return;
	if (choice->scope == SCOPE_MANAGED)
		replace(namesake, plugin, collector);
	else
		replace(plugin, namesake, collector);
}

/* If the plugin has a new name, moves `choice` to that, unless there is one, and returns true. */
static bool follow_rename(Search *search, const Choice *choice)
{
	const char *name = marketplaces_find_new_name(marketplaces_of(search), choice->marketplace,
						      choice->name);
	if (!name || search->renames++ >= MAX_PLUGINS)
		return false;
	g_autofree char *id = g_strconcat(name, "@", choice->marketplace, NULL);
	if (!g_hash_table_contains(search->by_id, id))
		set_choice(search, id, true, choice->scope, choice->private_file);
	return true;
}

static void add_listed_plugins(Search *search)
{
	for (guint i = 0; i < search->choices->len && search->candidates <= MAX_PLUGINS; i++) {
		const Choice *choice = search->choices->pdata[i];
		if (choice->is_on && choice->marketplace && !follow_rename(search, choice))
			add_listed(search, choice);
	}
}

static void add_among_skills(Search *search, Scope scope, const char *root)
{
	Collector *collector = search->collector;
	Plugin *plugin = add_unlisted(search, ORIGIN_SKILLS_FOLDER, scope, root);
	if (!plugin)
		return;
	const char *bar = marketplace_policy_find_skills_bar(search->config);
	const Plugin *namesake = find_namesake(search, plugin);
	if (bar)
		plugin_refuse(plugin, collector,
			      "%s in the managed settings bars plugins in skills folders", bar);
	else if (scope == SCOPE_PROJECT && !config_is_trusted(search->config, collector->source))
		plugin_refuse(plugin, collector, "it loads only once the project is trusted");
	else if (namesake)
		replace(plugin, namesake, collector);
}

static void add_skills_folder(Search *search, Scope scope, const char *holder, const char *below)
{
	g_autofree char *folder = path_join(holder, below);
	g_autoptr(GPtrArray) unreported = decisions_new(); /* reading the skills reports the same */
	Collector quiet = collector_branch(search->collector, unreported);
	g_autoptr(GPtrArray) roots = find_plugins_in(&quiet, folder);
	for (guint i = 0; i < roots->len; i++)
		add_among_skills(search, scope, roots->pdata[i]);
}

static void add_plugins_among_skills(Search *search)
{
	const Config *config = search->config;
	const LaunchOptions *options = config->options;
	g_autofree char *of_project = path_join(options->launch_dir, DOT_CLAUDE);
	if (!options->project_only)
		add_skills_folder(search, SCOPE_USER, config->user_dir, "skills");
	if (options->project_only || strcmp(of_project, config->user_dir) != 0)
		add_skills_folder(search, SCOPE_PROJECT, options->launch_dir, SKILLS_FOLDER);
}

static void find_parts_unless_off(Plugin *plugin, Collector *collector, const Config *config)
{
	Cause off = plugin_find_switch(plugin, config, FEATURE_PLUGINS);
	if (!off.text || plugin_gives(plugin, config, FEATURE_HOOKS)) {
		parts_find(plugin, collector);
		return;
	}
	g_autofree char *setting = explain_setting(collector->options, off);
	plugin_refuse(plugin, collector, "it is turned off by %s", setting);
}

Plugins *plugins_load(Collector *shared, const Config *config)
{
	/* With limits of its own, so that no plugin keeps other files from being read. */
	Collector collector = collector_branch(shared, shared->decisions);
	g_autoptr(GPtrArray) choices = g_ptr_array_new_with_free_func(choice_free);
	g_autoptr(GHashTable) by_id = g_hash_table_new(g_str_hash, g_str_equal);
	Plugins *plugins = g_ptr_array_new_with_free_func((GDestroyNotify)plugin_free);
	Search search = { &collector, config, choices, by_id, .plugins = plugins };
	read_choices(&search);
	add_option_plugins(&search);
	add_listed_plugins(&search);
	add_plugins_among_skills(&search);
	g_clear_pointer(&search.marketplaces, marketplaces_free);
	if (plugins->len == 0)
		return plugins;

	for (guint i = 0; i < plugins->len; i++)
		if (plugin_loads(plugins->pdata[i]))
			find_parts_unless_off(plugins->pdata[i], &collector, config);
	dependencies_check(plugins, &collector);
	for (guint i = plugins->len; i-- > 0;)
		if (!plugin_loads(plugins->pdata[i]))
			g_ptr_array_remove_index(plugins, i);
	return plugins;
}

const char *plugins_main_agent(const Plugins *plugins, const Config *config)
{
	for (guint i = plugins->len; i-- > 0;) {
		const Plugin *plugin = plugins->pdata[i];
		if (plugin->main_agent && plugin_gives(plugin, config, FEATURE_PLUGINS))
			return plugin->main_agent;
	}
	return NULL;
}

void plugins_refuse_empty(Plugins *plugins, Collector *collector)
{
	if (plugins->len == 0)
		return;
	g_autoptr(GHashTable) defining = g_hash_table_new(NULL, NULL);
	for (guint i = 0; i < collector->decisions->len; i++) {
		const Decision *decision = collector->decisions->pdata[i];
		if (decision->plugin && kind_is_definition(decision->kind))
			g_hash_table_add(defining, (char *)decision->plugin);
	}
	for (guint i = 0; i < plugins->len; i++) {
		Plugin *plugin = plugins->pdata[i];
		if (!g_hash_table_contains(defining, plugin->name) && plugin->hooks->len == 0 &&
		    plugin->servers->len == 0 && !plugin->main_agent && !plugin->has_other_parts)
			plugin_refuse(plugin, collector,
				      "no skill, command, agent, hook, MCP server or output style "
				      "loads from it, and a plugin's " CLAUDE_MD " never does");
	}
}
