#include "mcp.h"

#include "../layers/folders.h"
#include "../names.h"
#include "../settings/json_file.h"
#include "../unread/unused.h"
#include "ctxfs/base/path.h"
#include "ctxfs/base/word_list.h"

#include <string.h>

typedef struct {
	Collector *collector;
	const Config *config;
	const cJSON *project; /* the repository's entry in .claude.json */
	bool trusted;
	GHashTable *names;
	GHashTable *signatures; /* of the servers so far */
} Search;

static bool settings_list_server(const Config *config, const char *key, const char *name)
{
	for (guint i = 0; i < config->settings->len; i++) {
		const SettingsFile *file = config->settings->pdata[i];
		const cJSON *item = NULL;
		cJSON_ArrayForEach (item, json_get(file->json->root, key))
			if (g_strcmp0(member_string(item, "serverName"), name) == 0)
				return true;
	}
	return false;
}

static bool is_permitted(const Search *search, const char *name)
{
	const Config *config = search->config;
	bool has_allow_list =
		cJSON_IsArray(settings_get(config->settings, "allowedMcpServers", NULL).value);
	return !json_list_has(json_get(search->project, "disabledMcpServers"), name) &&
	       !settings_list_server(config, "deniedMcpServers", name) &&
	       (!has_allow_list || settings_list_server(config, "allowedMcpServers", name));
}

static bool approves(const cJSON *settings, const char *name)
{
	return cJSON_IsTrue(json_get(settings, "enableAllProjectMcpServers")) ||
	       json_list_has(json_get(settings, "enabledMcpjsonServers"), name);
}

static bool is_approved(const Search *search, const char *name)
{
	const Settings *settings = search->config->settings;
	bool approved = approves(search->project, name);
	for (guint i = 0; i < settings->len; i++) {
		const SettingsFile *file = settings->pdata[i];
		if (json_list_has(json_get(file->json->root, "disabledMcpjsonServers"), name))
			return false;
		bool counts = search->trusted || !settings_file_is_projects(file);
		approved |= counts && approves(file->json->root, name);
	}
	return approved &&
	       !json_list_has(json_get(search->project, "disabledMcpjsonServers"), name);
}

static bool is_valid(const cJSON *server)
{
	const char *type = member_string(server, "type");
	if (!json_get(server, "type") || g_strcmp0(type, "stdio") == 0)
		return cJSON_IsString(json_get(server, "command"));
	return type && word_list_has("http sse ws streamable-http", type) &&
	       cJSON_IsString(json_get(server, "url"));
}

/* A new string that is the same for two servers that start alike. `plugin` may be NULL. */
static char *signature_of(const cJSON *server, const Plugin *plugin)
{
	static const char *const keys[] = { "command", "args", "env", "url" };
	GString *signature = g_string_new(NULL);
	for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
		const cJSON *value = json_get(server, keys[i]);
		if (cJSON_IsString(value) || (value && value->child))
			json_print(signature, value);
		g_string_append_c(signature, '\n');
	}
	if (plugin && strstr(signature->str, "${CLAUDE_PLUGIN_"))
		g_string_append(signature, plugin->decision->file);
	return g_string_free(signature, FALSE);
}

/* `plugin` may be NULL. A plugin's server is dropped if another starts in the same way. */
static void add_server(Search *search, const cJSON *server, const char *name, Scope scope,
		       const char *file, const Plugin *plugin)
{
	if (!is_valid(server) || (scope == SCOPE_PROJECT && !is_approved(search, name)) ||
	    !is_permitted(search, name) || g_hash_table_contains(search->names, name))
		return;
	const char *kept = collector_keep(search->collector, name);
	g_hash_table_add(search->names, (char *)kept);
	if (!g_hash_table_add(search->signatures, signature_of(server, plugin)) && plugin)
		return;
	Decision *decision = collector_propose(search->collector, scope, KIND_MCP_SERVER, file);
	if (!decision)
		return;
	decision->name = kept;
	decision->plugin = plugin ? plugin->name : NULL;
}

static void add_servers(Search *search, const cJSON *holder, Scope scope, const char *file)
{
	const cJSON *servers = json_get(holder, "mcpServers");
	if (!config_loads(search->config, FEATURE_MCP, scope) || !cJSON_IsObject(servers))
		return;
	for (const cJSON *server = servers->child; server && !search->collector->exhausted;
	     server = server->next)
		add_server(search, server, server->string, scope, file, NULL);
}

/* Those of a plugin in the project's skills folder need the same approval as the project's own. */
static void add_plugin_servers(Search *search, const Plugin *plugin)
{
	Scope scope = plugin->origin == ORIGIN_SKILLS_FOLDER ? plugin->enabled_by : SCOPE_PLUGIN;
	for (guint i = plugin->servers->len; i-- > 0;) {
		PluginValue servers = g_array_index(plugin->servers, PluginValue, i);
		for (const cJSON *server = servers.value->child;
		     server && server->string && !search->collector->exhausted;
		     server = server->next) {
			g_autofree char *name =
				g_strjoin(":", "plugin", plugin->name, server->string, NULL);
			add_server(search, server, name, scope, servers.path, plugin);
		}
	}
}

/* Among plugins of one name, the servers of the last are the strongest. */
static void add_plugins(Search *search, const Plugins *plugins)
{
	g_autoptr(GHashTable) done = g_hash_table_new(g_str_hash, g_str_equal);
	for (guint i = 0; i < plugins->len; i++) {
		const char *name = ((const Plugin *)plugins->pdata[i])->name;
		if (!g_hash_table_add(done, (char *)name))
			continue;
		for (guint j = plugins->len; j-- > i;) {
			const Plugin *plugin = plugins->pdata[j];
			if (strcmp(plugin->name, name) == 0 &&
			    plugin_gives(plugin, search->config, FEATURE_MCP))
				add_plugin_servers(search, plugin);
		}
	}
}

/* Says which servers of the file at `path` the client passes over. No text of it is quoted. */
static void report_unread_servers(Search *search, const char *path, const JsonFile *json)
{
	const cJSON *servers = json_get(json->root, "mcpServers");
	const cJSON *holder = servers ? servers : json->root;
	const cJSON *member = NULL;
	cJSON_ArrayForEach (member, holder) {
		Cause at = { .file = path, json_file_line(json, member) };
		const char *remedy = NULL;
		if (!servers && (is_valid(member) || (member->child && is_valid(member->child)))) {
			at.text = "MCP servers are read only from the key \"mcpServers\"";
			remedy = "put them under that key";
		} else if (servers && cJSON_IsObject(member) && !is_valid(member)) {
			at.text = "this MCP server is dropped: it needs a \"command\", or else a "
				  "\"url\" and its \"type\"";
			remedy = json_get(member, "url") ? "give it \"type\": \"http\""
							 : "give it a string as its \"command\"";
		} else if (servers && (cJSON_IsTrue(json_get(member, "disabled")) ||
				       cJSON_IsFalse(json_get(member, "enabled")))) {
			at.text = "no key of an MCP server turns it off";
			remedy =
				"remove that key, and name the server in disabledMcpjsonServers in "
				"the settings";
		}
		if (remedy)
			decide_unused(search->collector, DECISION_SETTING_IGNORED, at, remedy);
	}
}

/* Returns whether the file is there. */
static bool add_file(Search *search, Scope scope, const char *folder, const char *name)
{
	if (!config_loads(search->config, FEATURE_MCP, scope))
		return false;
	g_autofree char *path = path_join(folder, name);
	g_autoptr(JsonFile) json = json_file_load(search->collector->source, path);
	if (json && json->problem)
		collector_report(search->collector, scope, KIND_SETTINGS, path, DECISION_VOID,
				 (Cause){ json->problem, .line = json->problem_line });
	else if (json)
		add_servers(search, json->root, scope, path);
	if (json && json->root)
		report_unread_servers(search, path, json);
	return json != NULL;
}

void mcp_load(Collector *collector, const Config *config, const Plugins *plugins)
{
	const char *config_path = config->global.path;
	g_autoptr(JsonFile) global = config_load_global(config, collector->source);
	const cJSON *root = global ? global->root : NULL;
	g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(GHashTable) signatures =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	Search search = { collector,
			  config,
			  json_get(json_get(root, "projects"), config->git.checkout),
			  config_is_trusted(config, collector->source),
			  names,
			  signatures };
	if (!config_loads(config, FEATURE_MCP, SCOPE_MANAGED) ||
	    add_file(&search, SCOPE_MANAGED, config->options->managed_dir, "managed-mcp.json"))
		return;

	add_servers(&search, search.project, SCOPE_LOCAL, config_path);
	g_autoptr(GPtrArray) folders = folders_to_launch(config);
	for (guint i = folders->len; i-- > 0;)
		add_file(&search, SCOPE_PROJECT, folders->pdata[i], MCP_CONFIG);
	add_servers(&search, root, SCOPE_USER, config_path);
	add_plugins(&search, plugins);
}
