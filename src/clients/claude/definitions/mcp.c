/* The MCP servers that a launch starts. Nothing of a server is kept but its name and its file. */
#include "definitions.h"

#include "ctxfs/base/path.h"
#include "ctxfs/base/word_list.h"

#include <string.h>

typedef struct {
	Pass *pass;
	const cJSON *project; /* the repository's entry in .claude.json */
	bool trusted;
	GHashTable *names;
} Search;

static bool settings_list_server(const Launch *launch, const char *key, const char *name)
{
	for (guint i = 0; i < launch->settings->len; i++) {
		const SettingsFile *file = launch->settings->pdata[i];
		const cJSON *item = NULL;
		cJSON_ArrayForEach (item, json_get(file->json->root, key))
			if (g_strcmp0(cJSON_GetStringValue(json_get(item, "serverName")), name) ==
			    0)
				return true;
	}
	return false;
}

static bool is_permitted(const Search *search, const char *name)
{
	const Launch *launch = search->pass->launch;
	bool has_allow_list =
		cJSON_IsArray(settings_get(launch->settings, "allowedMcpServers", NULL).value);
	return !json_list_has(json_get(search->project, "disabledMcpServers"), name) &&
	       !settings_list_server(launch, "deniedMcpServers", name) &&
	       (!has_allow_list || settings_list_server(launch, "allowedMcpServers", name));
}

static bool approves(const cJSON *settings, const char *name)
{
	return cJSON_IsTrue(json_get(settings, "enableAllProjectMcpServers")) ||
	       json_list_has(json_get(settings, "enabledMcpjsonServers"), name);
}

static bool is_approved(const Search *search, const char *name)
{
	const Settings *settings = search->pass->launch->settings;
	bool approved = approves(search->project, name);
	for (guint i = 0; i < settings->len; i++) {
		const SettingsFile *file = settings->pdata[i];
		if (json_list_has(json_get(file->json->root, "disabledMcpjsonServers"), name))
			return false;
		bool counts = search->trusted || file->scope == SCOPE_USER ||
			      file->scope == SCOPE_MANAGED;
		approved |= counts && approves(file->json->root, name);
	}
	return approved &&
	       !json_list_has(json_get(search->project, "disabledMcpjsonServers"), name);
}

static bool is_valid(const cJSON *server)
{
	const char *type = cJSON_GetStringValue(json_get(server, "type"));
	if (!json_get(server, "type") || g_strcmp0(type, "stdio") == 0)
		return cJSON_IsString(json_get(server, "command"));
	return type && word_list_has("http sse ws streamable-http", type) &&
	       cJSON_IsString(json_get(server, "url"));
}

static void add_servers(Search *search, const cJSON *holder, Scope scope, const char *file)
{
	const cJSON *servers = json_get(holder, "mcpServers");
	const cJSON *server = NULL;
	cJSON_ArrayForEach (server, servers) {
		const char *name = server->string;
		if (!name || !is_valid(server) ||
		    (scope == SCOPE_PROJECT && !is_approved(search, name)) ||
		    !is_permitted(search, name) || g_hash_table_contains(search->names, name))
			continue;
		Decision *decision = pass_propose(search->pass, scope, KIND_MCP_SERVER, file);
		if (!decision)
			return;
		decision->name = pass_keep(search->pass, name);
		g_hash_table_add(search->names, (char *)decision->name);
	}
}

/* Returns whether the file is there. */
static bool add_file(Search *search, Scope scope, const char *folder, const char *name)
{
	g_autofree char *path = path_join(folder, name);
	g_autoptr(JsonFile) json = json_file_load(search->pass->source, path);
	if (json && json->problem)
		pass_report(search->pass, scope, KIND_SETTINGS, path, DECISION_VOID,
			    (Cause){ json->problem, .line = json->problem_line });
	else if (json)
		add_servers(search, json->root, scope, path);
	return json != NULL;
}

void mcp_load(Pass *pass)
{
	const Launch *launch = pass->launch;
	g_autofree char *config_path = launch_global_config_path(launch);
	g_autoptr(JsonFile) config = config_path ? json_file_load(pass->source, config_path) : NULL;
	const cJSON *root = config ? config->root : NULL;
	g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
	Search search = { pass, json_get(json_get(root, "projects"), launch->git.checkout),
			  launch_is_trusted(launch, pass->source), names };
	if (add_file(&search, SCOPE_MANAGED, launch->options->managed_dir, "managed-mcp.json") ||
	    launch_is_locked_down(launch, "mcp"))
		return;

	add_servers(&search, search.project, SCOPE_LOCAL, config_path);
	g_autoptr(GPtrArray) folders = folders_to_launch(launch);
	for (guint i = folders->len; i-- > 0;)
		add_file(&search, SCOPE_PROJECT, folders->pdata[i], ".mcp.json");
	add_servers(&search, root, SCOPE_USER, config_path);
}
