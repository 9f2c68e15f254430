#include "parts.h"

#include "../guards/hooks.h"
#include "../names.h"
#include "../settings/schema.h"
#include "../settings/stray_hooks.h"
#include "ctxfs/base/path.h"
#include "manifest.h"

#include <string.h>

#define MAX_DECLARED 1000 /* paths, inline parts and dependencies, in one plugin */

#define HOOKS_FILE "hooks/hooks.json"

typedef struct {
	Plugin *plugin;
	Collector *collector;
	const char *root;
	size_t declared;
	GHashTable *json_files; /* the real paths of those that have been read */
} Search;

static const struct {
	const char *key, *folder;
} parts[] = {
	[PART_SKILLS] = { "skills", "skills" },
	[PART_COMMANDS] = { "commands", "commands" },
	[PART_AGENTS] = { "agents", "agents" },
	[PART_STYLES] = { "outputStyles", "output-styles" },
};

static const char *in_root(const Search *search, const char *relative)
{
	g_autofree char *path = path_resolve(search->root, relative);
	return collector_keep(search->collector, path);
}

static bool has(const Search *search, const char *relative, SourceType type)
{
	return source_find(search->collector->source, in_root(search, relative))->type == type;
}

/* Counts one declaration. Past the limit it refuses the plugin, and returns false. */
static bool admit(Search *search)
{
	return ++search->declared <= MAX_DECLARED ||
	       plugin_refuse(search->plugin, search->collector,
			     "it is past ctxfs's limit of %d declared parts, so Claude Code may "
			     "differ",
			     MAX_DECLARED);
}

/* The path that the string `item` of `holder` declares. NULL, with a decision, if it is no use. */
static const char *follow(const Search *search, PluginValue holder, const cJSON *item)
{
	Collector *collector = search->collector;
	const char *path = in_root(search, item->valuestring);
	const char *problem = "a path leads out of the plugin";
	if (path_below(search->root, path)) {
		const SourceFile *found = source_find(collector->source, path);
		if (found->type != SOURCE_FILE && found->type != SOURCE_FOLDER)
			problem = "a path leads to nothing that can be read";
		else if (path_below(source_find(collector->source, search->root)->path,
				    found->path))
			return path;
	}
	plugin_report_part(search->plugin, collector, holder.path,
			   (Cause){ problem, .line = json_file_line(holder.file, item) });
	return NULL;
}

static void add_place(Search *search, PluginPart part, const char *path, const cJSON *command)
{
	PluginPlace place = { path, command };
	if (path)
		g_array_append_val(search->plugin->places[part], place);
}

static void add_named_commands(Search *search, PluginValue holder, const cJSON *commands)
{
	for (const cJSON *command = commands->child; command && admit(search);
	     command = command->next) {
		const cJSON *source = json_get(command, "source");
		add_place(search, PART_COMMANDS,
			  source ? follow(search, holder, source) : holder.path, command);
	}
}

static void add_declared_places(Search *search, PluginPart part, PluginValue holder)
{
	const cJSON *declared = json_get(holder.value, parts[part].key);
	for (const cJSON *item = manifest_first_item(declared); item;
	     item = manifest_next_item(declared, item)) {
		if (cJSON_IsObject(item))
			add_named_commands(search, holder, item);
		else if (admit(search))
			add_place(search, part, follow(search, holder, item), NULL);
	}
}

/* The manifest's paths replace the usual folder, except for skills. The entry's add to it. */
static void find_places(Search *search, PluginPart part)
{
	Plugin *plugin = search->plugin;
	add_declared_places(search, part, plugin->manifest);
	guint of_manifest = plugin->places[part]->len;
	add_declared_places(search, part, plugin->entry);

	bool manifest_declares = json_get(plugin->manifest.value, parts[part].key);
	bool entry_declares = plugin->places[part]->len > of_manifest;
	/* Plugins that share one folder each take the skills that their entries name. */
	bool is_replaced =
		part == PART_SKILLS ? plugin->shares_root && entry_declares : manifest_declares;
	PluginPlace usual = { in_root(search, parts[part].folder), NULL };
	if (!is_replaced && has(search, parts[part].folder, SOURCE_FOLDER))
		g_array_prepend_val(plugin->places[part], usual);
	else if (part == PART_SKILLS && !manifest_declares && !entry_declares &&
		 has(search, SKILL_MD, SOURCE_FILE))
		add_place(search, part, search->root, NULL);
}

/* Reads `path`, which may be NULL, unless it has been read. A broken file gets a decision. */
static PluginValue read_once(Search *search, const char *path)
{
	Collector *collector = search->collector;
	if (!path ||
	    !g_hash_table_add(search->json_files, source_find(collector->source, path)->path))
		return (PluginValue){ 0 };
	Cause fault = { 0 };
	PluginValue root = plugin_read_json(search->plugin, collector, path, &fault);
	if (root.value)
		fault = plugin_json_find_fault(root.file);
	if (!fault.text)
		return root;
	plugin_report_part(search->plugin, collector, path, fault);
	return (PluginValue){ 0 };
}

/* The client does not run a plugin without a hook that was meant to guard a tool. */
static void refuse_for_hook(const Search *search, PluginValue holder, const cJSON *event)
{
	if (event)
		plugin_refuse_file(search->plugin, search->collector, holder.path,
				   "a hook that guards a tool is not valid, or is not in its place",
				   json_file_line(holder.file, event));
}

static void add_inline_hooks(Search *search, PluginValue events)
{
	refuse_for_hook(search, events,
			stray_hooks_find(json_get(events.value, "hooks"), schema_is_hook_event));
	g_array_append_val(search->plugin->hooks, events);
}

static void add_hooks_file(Search *search, const char *path)
{
	PluginValue root = read_once(search, path);
	if (!root.value)
		return;
	PluginValue events = plugin_value_get(root, "hooks");
	const cJSON *description = json_get(root.value, "description");
	refuse_for_hook(search, root, stray_hooks_find(root.value, schema_is_hook_event));
	refuse_for_hook(search, root, hooks_find_fatal_fault(events.value));
	if (cJSON_IsObject(events.value) && (!description || cJSON_IsString(description)))
		g_array_append_val(search->plugin->hooks, events);
	else
		plugin_report_part(search->plugin, search->collector, path,
				   (Cause){ .text = "it needs an object \"hooks\", and text in any "
						    "\"description\"" });
}

/* An entry's hooks replace the plugin's own: all of them, or with a manifest event by event. */
static void find_hooks(Search *search)
{
	Plugin *plugin = search->plugin;
	PluginValue of_entry = plugin_value_get(plugin->entry, "hooks");
	if (plugin->manifest.value || !cJSON_IsObject(of_entry.value))
		add_hooks_file(search, in_root(search, HOOKS_FILE));
	PluginValue declared = plugin_value_get(plugin->manifest, "hooks");
	for (const cJSON *item = manifest_first_item(declared.value); item;
	     item = manifest_next_item(declared.value, item)) {
		if (!admit(search))
			return;
		if (cJSON_IsObject(item))
			add_inline_hooks(search,
					 (PluginValue){ item, declared.file, declared.path });
		else
			add_hooks_file(search, follow(search, declared, item));
	}
	if (cJSON_IsObject(of_entry.value)) {
		add_inline_hooks(search, of_entry);
		plugin->replaced_hooks = of_entry.value;
	}
}

static void add_servers_file(Search *search, const char *path)
{
	PluginValue root = read_once(search, path);
	PluginValue wrapped = plugin_value_get(root, "mcpServers");
	if (root.value)
		g_array_append_vals(search->plugin->servers, wrapped.value ? &wrapped : &root, 1);
}

static void find_servers(Search *search)
{
	Plugin *plugin = search->plugin;
	add_servers_file(search, in_root(search, MCP_CONFIG));
	PluginValue declared = plugin_value_get(
		plugin->manifest.value ? plugin->manifest : plugin->entry, "mcpServers");
	for (const cJSON *item = manifest_first_item(declared.value); item;
	     item = manifest_next_item(declared.value, item)) {
		PluginValue servers = { item, declared.file, declared.path };
		if (!admit(search))
			return;
		if (cJSON_IsObject(item))
			g_array_append_val(plugin->servers, servers);
		else if (g_str_has_suffix(item->valuestring, ".json"))
			add_servers_file(search, follow(search, declared, item));
		else
			plugin_report_part(plugin, search->collector, declared.path,
					   (Cause){ "ctxfs does not open a bundle of MCP servers",
						    .line = json_file_line(declared.file, item) });
	}
}

static const char *find_main_agent(Search *search)
{
	const cJSON *agent =
		json_get(read_once(search, in_root(search, SETTINGS_NAME)).value, "agent");
	if (!agent)
		agent = json_get(json_get(search->plugin->manifest.value, "settings"), "agent");
	return cJSON_GetStringValue(agent);
}

static bool has_other_parts(const Search *search)
{
	static const char *const keys[] = { "lspServers", "dependencies", "experimental",
					    "workflows" };
	static const char *const folders[] = { "bin", "monitors", "themes", "workflows" };
	const Plugin *plugin = search->plugin;
	for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
		if (json_get(plugin->manifest.value, keys[i]) ||
		    json_get(plugin->entry.value, keys[i]))
			return true;
	for (size_t i = 0; i < G_N_ELEMENTS(folders); i++)
		if (has(search, folders[i], SOURCE_FOLDER))
			return true;
	return has(search, ".lsp.json", SOURCE_FILE);
}

static bool has_entry(Source *source, const char *folder, const char *name)
{
	g_autofree char *path = path_join(folder, name);
	SourceType type = source_find(source, path)->type;
	return type == SOURCE_FILE || type == SOURCE_FOLDER;
}

bool parts_are_in(Source *source, const char *folder)
{
	for (PluginPart part = 0; part < PART_COUNT; part++)
		if (has_entry(source, folder, parts[part].folder))
			return true;
	return manifest_is_in(source, folder) || has_entry(source, folder, SKILL_MD) ||
	       has_entry(source, folder, HOOKS_FILE) || has_entry(source, folder, MCP_CONFIG);
}

void parts_find(Plugin *plugin, Collector *collector)
{
	g_autoptr(GHashTable) json_files = g_hash_table_new(g_str_hash, g_str_equal);
	Search search = { plugin, collector, plugin->decision->file, 0, json_files };
	search.declared = cJSON_GetArraySize(json_get(plugin->manifest.value, "dependencies")) +
			  cJSON_GetArraySize(json_get(plugin->entry.value, "dependencies"));
	if (search.declared > MAX_DECLARED && !admit(&search))
		return;
	for (PluginPart part = 0; part < PART_COUNT; part++)
		find_places(&search, part);
	find_hooks(&search);
	find_servers(&search);
	plugin->main_agent = find_main_agent(&search);
	plugin->has_other_parts = has_other_parts(&search);
}
