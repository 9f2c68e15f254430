#include "manifest.h"

#include "../guards/hooks.h"
#include "ctxfs/base/path.h"
#include "ctxfs/engine/privacy.h"

#include <string.h>

const cJSON *manifest_first_item(const cJSON *value)
{
	return value && cJSON_IsArray(value) ? value->child : value;
}

const cJSON *manifest_next_item(const cJSON *value, const cJSON *item)
{
	return cJSON_IsArray(value) ? item->next : NULL;
}

static bool is_string(const cJSON *value)
{
	return cJSON_IsString(value);
}

static bool is_boolean(const cJSON *value)
{
	return cJSON_IsBool(value);
}

static bool is_object(const cJSON *value)
{
	return cJSON_IsObject(value);
}

static bool has_string(const cJSON *object, const char *key)
{
	return cJSON_IsString(json_get(object, key));
}

static bool is_path(const cJSON *value)
{
	return cJSON_IsString(value) && g_str_has_prefix(value->valuestring, "./");
}

static bool is_skills_path(const cJSON *value)
{
	return is_path(value) || g_strcmp0(cJSON_GetStringValue(value), ".") == 0;
}

static bool is_markdown_path(const cJSON *value)
{
	return is_path(value) && g_str_has_suffix(value->valuestring, ".md");
}

static bool is_json_path(const cJSON *value)
{
	return is_path(value) && g_str_has_suffix(value->valuestring, ".json");
}

/* Whether `value` is an object whose members all pass `test`. */
static bool is_map_of(const cJSON *value, bool (*test)(const cJSON *))
{
	const cJSON *member = NULL;
	cJSON_ArrayForEach (member, value)
		if (!test(member))
			return false;
	return cJSON_IsObject(value);
}

static bool is_named_command(const cJSON *command)
{
	const cJSON *source = json_get(command, "source");
	return source ? is_path(source) && !json_get(command, "content")
		      : has_string(command, "content");
}

static bool is_commands(const cJSON *value)
{
	return is_path(value) || is_map_of(value, is_named_command);
}

static bool is_hooks(const cJSON *value)
{
	return is_json_path(value) || (cJSON_IsObject(value) && !hooks_find_fatal_fault(value));
}

static bool is_server(const cJSON *server)
{
	return has_string(server, "command") || has_string(server, "url");
}

static bool is_mcp_servers(const cJSON *value)
{
	const char *text = cJSON_GetStringValue(value);
	bool is_bundle =
		text && (g_str_has_suffix(text, ".mcpb") || g_str_has_suffix(text, ".dxt"));
	return is_bundle || is_json_path(value) || is_map_of(value, is_server);
}

static bool is_language_servers(const cJSON *value)
{
	return is_json_path(value) || is_map_of(value, is_server);
}

static bool is_dependency(const cJSON *value)
{
	return cJSON_IsString(value) || has_string(value, "name");
}

static bool is_option(const cJSON *option)
{
	return has_string(option, "type") && has_string(option, "title") &&
	       has_string(option, "description");
}

static bool is_options(const cJSON *value)
{
	return is_map_of(value, is_option);
}

typedef enum {
	SHAPE_ONE = 1,
	SHAPE_LIST = 2,
	SHAPE_EITHER = SHAPE_ONE | SHAPE_LIST,
} Shape;

/* A fault in any other key, such as `author`, is harmless. */
static const struct {
	const char *key;
	Shape shape;
	bool (*is_item)(const cJSON *);
	const char *expected;
} keys[] = {
	{ "version", SHAPE_ONE, is_string, "a string" },
	{ "defaultEnabled", SHAPE_ONE, is_boolean, "true or false" },
	{ "skills", SHAPE_EITHER, is_skills_path, "paths that start with ./" },
	{ "commands", SHAPE_EITHER, is_commands,
	  "paths that start with ./, or commands with a \"source\" or a \"content\"" },
	{ "agents", SHAPE_EITHER, is_markdown_path, "paths of .md files that start with ./" },
	{ "outputStyles", SHAPE_EITHER, is_path, "paths that start with ./" },
	{ "hooks", SHAPE_EITHER, is_hooks,
	  "paths of .json files that start with ./, or valid hooks" },
	{ "mcpServers", SHAPE_EITHER, is_mcp_servers,
	  "paths of .json files that start with ./, or valid servers" },
	{ "lspServers", SHAPE_EITHER, is_language_servers,
	  "paths of .json files that start with ./, or valid servers" },
	{ "dependencies", SHAPE_LIST, is_dependency, "a list of plugins" },
	{ "channels", SHAPE_LIST, is_object, "a list of objects" },
	{ "settings", SHAPE_ONE, is_object, "an object" },
	{ "userConfig", SHAPE_ONE, is_options,
	  "options that each have a \"type\", a \"title\" and a \"description\"" },
};

ManifestFault manifest_find_fault(const cJSON *declarations)
{
	for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
		const cJSON *value = json_get(declarations, keys[i].key);
		bool is_sound =
			!value || keys[i].shape & (cJSON_IsArray(value) ? SHAPE_LIST : SHAPE_ONE);
		for (const cJSON *item = manifest_first_item(value); item;
		     item = manifest_next_item(value, item))
			is_sound &= keys[i].is_item(item);
		if (!is_sound)
			return (ManifestFault){ value, keys[i].expected };
	}
	return (ManifestFault){ 0 };
}

bool manifest_refuse(Plugin *plugin, Collector *collector, PluginValue holder, ManifestFault fault)
{
	g_autofree char *problem =
		g_strdup_printf("\"%s\" must be %s", fault.member->string, fault.expected);
	return plugin_refuse_file(plugin, collector, holder.path, problem,
				  json_file_line(holder.file, fault.member));
}

bool manifest_is_in(Source *source, const char *folder)
{
	g_autofree char *path = path_join(folder, MANIFEST);
	return source_find(source, path)->type == SOURCE_FILE;
}

static bool agrees_with_entry(const Plugin *plugin)
{
	static const char *const parts[] = { "skills", "commands", "agents", "hooks",
					     "outputStyles" };
	bool declares = false;
	for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
		declares |= json_get(plugin->entry.value, parts[i]) != NULL;
	return !declares || !cJSON_IsFalse(json_get(plugin->entry.value, "strict"));
}

/* A manifest that is a link to a file of another kind must not have that file's words shown. */
static const char *shown_name(const Plugin *plugin, Collector *collector, const char *name)
{
	const char *path = plugin->manifest.path;
	const char *real = source_find(collector->source, path)->path;
	bool is_other_file = strcmp(path_name(real), path_name(path)) != 0;
	return is_other_file && plugin_keeps_private(plugin, collector, path) ? PRIVATE_TEXT : name;
}

bool manifest_read(Plugin *plugin, Collector *collector)
{
	g_autofree char *path = path_join(plugin->decision->file, MANIFEST);
	Cause problem = { 0 };
	PluginValue manifest = plugin->manifest =
		plugin_read_json(plugin, collector, path, &problem);
	if (!manifest.file)
		return true;
	if (problem.text)
		return plugin_refuse_file(plugin, collector, path, problem.text, problem.line);

	const char *name = member_string(manifest.value, "name");
	bool is_listed = plugin->origin == ORIGIN_MARKETPLACE;
	if (!name || !*name || strpbrk(name, is_listed ? " " : " :/@"))
		return plugin_refuse_file(plugin, collector, path,
					  is_listed
						  ? "it needs a \"name\" without spaces"
						  : "it needs a \"name\" without spaces, :, / or @",
					  0);
	ManifestFault fault = manifest_find_fault(manifest.value);
	if (fault.member)
		return manifest_refuse(plugin, collector, manifest, fault);
	if (!agrees_with_entry(plugin))
		return plugin_refuse(plugin, collector,
				     "it has a manifest, but its marketplace's entry declares its "
				     "parts with \"strict\": false");
	plugin_set_name(plugin, collector, shown_name(plugin, collector, name), NULL);
	return true;
}
