#include "dependencies.h"

#include "manifest.h"
#include "version_range.h"

#include <string.h>

/* One plugin's need of another. */
typedef struct {
	Plugin *plugin;
	const Plugin *needed;
} Need;

/* A name alone means a plugin of the same marketplace; for a plugin that has none, of any. */
static const Plugin *find_needed(GHashTable *known, const Plugin *plugin, const cJSON *dependency,
				 const char *name)
{
	const char *marketplace = member_string(dependency, "marketplace");
	if (!marketplace && plugin->origin == ORIGIN_MARKETPLACE)
		marketplace = strrchr(plugin->decision->name, '@') + 1;
	g_autofree char *id = g_strjoin("@", name, strchr(name, '@') ? NULL : marketplace, NULL);
	return g_hash_table_lookup(known, id);
}

static bool has_version(const Plugin *plugin, const char *range)
{
	const char *version = member_string(plugin->manifest.value, "version");
	if (!version)
		version = member_string(plugin->entry.value, "version");
	return !range || (version && version_is_in_range(version, range));
}

static void add_needs(GArray *needs, GHashTable *known, Plugin *plugin, Collector *collector,
		      PluginValue holder)
{
	const cJSON *dependencies = json_get(holder.value, "dependencies");
	for (const cJSON *item = manifest_first_item(dependencies); item && plugin_loads(plugin);
	     item = item->next) {
		const char *name =
			cJSON_IsString(item) ? item->valuestring : member_string(item, "name");
		Need need = { plugin, find_needed(known, plugin, item, name) };
		if (!need.needed || (plugin_loads(need.needed) &&
				     !has_version(need.needed, member_string(item, "version"))))
			plugin_refuse_file(plugin, collector, holder.path,
					   need.needed
						   ? "it depends on another version of a plugin"
						   : "it depends on a plugin that is not enabled",
					   json_file_line(holder.file, item));
		else if (needs->len == 0 ||
			 memcmp(&need, &g_array_index(needs, Need, needs->len - 1), sizeof(need)) !=
				 0)
			g_array_append_val(needs, need);
	}
}

/* Returns whether it refused any. */
static bool refuse_needy(const GArray *needs, Collector *collector)
{
	bool refused = false;
	for (guint i = 0; i < needs->len; i++) {
		Need need = g_array_index(needs, Need, i);
		if (!plugin_loads(need.plugin) || plugin_loads(need.needed))
			continue;
		refused = true;
		if (need.needed->decision->code == DECISION_PLUGIN_UNKNOWN)
			need.plugin->decision->code = DECISION_PLUGIN_UNKNOWN;
		else
			plugin_refuse(need.plugin, collector,
				      "it depends on %s, which does not load",
				      need.needed->decision->name);
	}
	return refused;
}

void dependencies_check(Plugins *plugins, Collector *collector)
{
	g_autoptr(GHashTable) known = g_hash_table_new(g_str_hash, g_str_equal);
	for (guint i = plugins->len; i-- > 0;) {
		Plugin *plugin = plugins->pdata[i];
		g_hash_table_insert(known, (char *)plugin->decision->name, plugin);
		g_hash_table_insert(known, (char *)plugin->name, plugin);
	}
	g_autoptr(GArray) needs = g_array_new(FALSE, FALSE, sizeof(Need));
	for (guint i = 0; i < plugins->len; i++) {
		Plugin *plugin = plugins->pdata[i];
		if (!plugin_loads(plugin))
			continue;
		add_needs(needs, known, plugin, collector, plugin->manifest);
		add_needs(needs, known, plugin, collector, plugin->entry);
	}
	while (refuse_needy(needs, collector))
		continue;
}
