/* Puts a cost map into the page, as JSON. model.js reads it back. */
#include "ctxfs/base/json_out.h"
#include "ctxfs/render/html.h"
#include "ctxfs/render/yardstick.h"
#include "template.h"

#include <string.h>

static void add_layers(cJSON *data, const CostMap *map)
{
	cJSON *layers = cJSON_AddArrayToObject(data, "layers");
	for (guint i = 0; i < map->layers->len; i++) {
		const MapLayer *layer = &g_array_index(map->layers, MapLayer, i);
		cJSON *object = json_append_object(layers);
		json_add_text(object, "name", layer->name);
		json_add_count(object, "tokens", layer->tokens);
		json_add_text(object, "loads", phase_name(layer->phase));
	}
}

static void add_reasons(cJSON *data, const CostMap *map)
{
	cJSON *reasons = cJSON_AddArrayToObject(data, "reasons");
	for (guint i = 0; i < map->reasons->len; i++) {
		const MapReason *reason = &g_array_index(map->reasons, MapReason, i);
		cJSON *object = json_append_object(reasons);
		json_add_count(object, "layer", reason->layer);
		json_add_text(object, "text", reason->text);
	}
}

static void add_groups(cJSON *data, const CostMap *map)
{
	cJSON *groups = cJSON_AddArrayToObject(data, "groups");
	for (guint i = 0; i < map->groups->len; i++) {
		const MapGroup *group = &g_array_index(map->groups, MapGroup, i);
		cJSON *object = json_append_object(groups);
		json_add_count(object, "tokens", group->cost.total);
		cJSON *reasons = cJSON_AddArrayToObject(object, "reasons");
		for (guint j = 0; j < group->reasons->len; j++)
			cJSON_AddItemToArray(reasons, cJSON_CreateNumber(g_array_index(
							      group->reasons, guint, j)));
	}
}

/* Moves `name` past the start that it shares with `previous`. Returns its length in UTF-16. */
static size_t skip_shared_start(const char **name, const char *previous)
{
	size_t units = 0;
	while (*previous && g_utf8_get_char(*name) == g_utf8_get_char(previous)) {
		units += g_utf8_get_char(previous) > 0xffff ? 2 : 1;
		*name = g_utf8_next_char(*name);
		previous = g_utf8_next_char(previous);
	}
	return units;
}

/*
 * The paths are most of the page, so they are one text with a line each: "GROUP ALLOWED SHARED
 * REST". ALLOWED is empty unless the path is over budget. The name is the first SHARED characters
 * of the name before it, and then REST. No name has a line end, since names are escaped.
 */
static void add_paths(cJSON *data, const CostMap *map)
{
	g_autoptr(GString) lines = g_string_new(NULL);
	const char *previous = "";
	for (guint i = 0; i < map->paths->len; i++) {
		const MapPath *path = &g_array_index(map->paths, MapPath, i);
		const char *rest = path->name;
		size_t shared = skip_shared_start(&rest, previous);
		g_string_append_printf(lines, "%u ", path->group);
		if (path->allowed != SIZE_MAX)
			g_string_append_printf(lines, "%zu", path->allowed);
		g_string_append_printf(lines, " %zu %s\n", shared, rest);
		previous = path->name;
	}
	json_add_text(data, "paths", lines->str);
}

/* Inside a script element only "<" means anything to HTML, as in "</script>" and "<!--". */
static void append_for_script(GString *out, const char *json)
{
	for (const char *mark; (mark = strchr(json, '<')); json = mark + 1)
		g_string_append(g_string_append_len(out, json, mark - json), "\\u003c");
	g_string_append(out, json);
}

void cost_map_append_html(const CostMap *map, GString *out)
{
	g_autoptr(cJSON) data = cJSON_CreateObject();
	json_add_text(data, "title", map->title);
	json_add_text(data, "launchFolder", map->launch_dir);
	json_add_text(data, "agent", map->agent);
	json_add_text(data, "leftOut", map->left_out);
	json_add_count(data, "launchTokens", map->launch_tokens);
	cJSON_AddBoolToObject(data, "projectOnly", map->options->project_only);
	cJSON_AddBoolToObject(data, "afterCompact", map->options->after_compact);
	cJSON_AddBoolToObject(data, "passesGate", map->passes_gate);
	json_add_count(data, "lostLayers", map->lost_layers);
	yardstick_add_json(data, map->options->client);
	add_layers(data, map);
	add_reasons(data, map);
	add_groups(data, map);
	add_paths(data, map);

	g_autoptr(GString) json = g_string_new(NULL);
	json_print(json, data);
	g_string_append(out, page_before_data);
	append_for_script(out, json->str);
	g_string_append(out, page_after_data);
}
