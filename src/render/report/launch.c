/* Plugins, MCP servers, the output style, and the share of the context window. */
#include "ctxfs/base/table.h"
#include "ctxfs/engine/explain.h"
#include "sections.h"

static const char *output_style_of(const Context *context)
{
	return context->launch->output_style ? context->launch->output_style : "default";
}

static double share_of_window(const Context *context)
{
	return (double)(context_cost(context).total + context_extras_tokens(context)) /
	       (double)context->launch->model.window;
}

static char *describe_part(size_t count, size_t tokens)
{
	return count ? g_strdup_printf("%s for %s", display_number(tokens).text,
				       display_number(count).text)
		     : g_strdup("none");
}

/* Why a plugin gives nothing is among the files that are not loaded. */
static void append_plugins(GString *out, const Launch *launch)
{
	g_autoptr(GArray) costs = launch_plugin_costs(launch);
	if (costs->len == 0)
		return;
	g_autoptr(Table) table =
		table_new(CELLS(">tokens", ">skills", ">agents", "plugin", "folder"));
	for (guint i = 0; i < costs->len; i++) {
		const PluginCost *cost = &g_array_index(costs, PluginCost, i);
		g_autofree char *skills = describe_part(cost->skills, cost->skill_tokens);
		g_autofree char *agents = describe_part(cost->agents, cost->agent_tokens);
		g_autofree char *id = display_text(cost->plugin->name);
		g_autofree char *folder = display_path(launch->options, cost->plugin->file);
		table_add(table,
			  CELLS(display_number(cost->skill_tokens + cost->agent_tokens).text,
				skills, agents, id,
				cost->plugin->code == DECISION_LOADS ? folder
								     : "not loaded: see above"));
	}
	g_string_append(out, "\nPlugins, with the tokens of their listed skills and agents:\n\n");
	table_append_to(table, out, (Screen){ 0 });
}

void launch_append_text(GString *out, const Context *context)
{
	const Launch *launch = context->launch;
	append_plugins(out, launch);
	g_string_append_c(out, '\n');
	if (launch->model.is_known)
		g_string_append_printf(
			out, "Layers and extras take %.1f%% of the model's context window of %s.\n",
			100 * share_of_window(context),
			display_count(launch->model.window, "token").text);
	size_t own_part = context_request_cost(context).client;
	if (own_part)
		g_string_append_printf(out,
				       "The client's own prompt and tools take about %s more.\n",
				       display_count(own_part, "token").text);
	g_autofree char *style = display_text(output_style_of(context));
	g_string_append_printf(out, "Output style: %s.\n", style);

	g_autoptr(GPtrArray) servers = context_loaded(context, KIND_MCP_SERVER);
	g_string_append(out, servers->len
				     ? "MCP servers, whose tools' cost cannot be known offline:\n"
				     : "MCP servers: none.\n");
	for (guint i = 0; i < servers->len; i++) {
		const Decision *server = servers->pdata[i];
		g_autofree char *name = display_text(server->name);
		g_autofree char *file = display_path(launch->options, server->file);
		g_string_append_printf(out, "- %s (%s)\n", name, file);
	}
}

static void add_plugins(cJSON *list, const Context *context)
{
	g_autoptr(GArray) costs = launch_plugin_costs(context->launch);
	for (guint i = 0; i < costs->len; i++) {
		const PluginCost *cost = &g_array_index(costs, PluginCost, i);
		const Decision *plugin = cost->plugin;
		Outcome outcome = { plugin, plugin->code, NULL };
		g_autofree char *reason =
			plugin->code == DECISION_LOADS ? NULL : explain_outcome(context, &outcome);
		cJSON *object = json_append_object(list);
		json_add_text(object, "name", plugin->plugin);
		json_add_text(object, "id", plugin->name);
		json_add_text(object, "folder", plugin->file);
		json_add_count(object, "tokens", cost->skill_tokens + cost->agent_tokens);
		json_add_count(object, "skill_tokens", cost->skill_tokens);
		json_add_count(object, "agent_tokens", cost->agent_tokens);
		json_add_text(object, "code", decision_code_name(plugin->code));
		if (reason)
			json_add_text(object, "reason", reason);
	}
}

void launch_add_json(cJSON *report, const Context *context)
{
	add_plugins(cJSON_AddArrayToObject(report, "plugins"), context);
	cJSON *list = cJSON_AddArrayToObject(report, "mcp_servers");
	g_autoptr(GPtrArray) servers = context_loaded(context, KIND_MCP_SERVER);
	for (guint i = 0; i < servers->len; i++) {
		const Decision *server = servers->pdata[i];
		cJSON *object = json_append_object(list);
		json_add_text(object, "name", server->name);
		json_add_text(object, "file", server->file);
		if (server->plugin)
			json_add_text(object, "plugin", server->plugin);
	}
	json_add_text(report, "output_style", output_style_of(context));

	const Model *model = &context->launch->model;
	cJSON_AddItemToObject(report, "context_window",
			      model->is_known ? cJSON_CreateNumber((double)model->window)
					      : cJSON_CreateNull());
	cJSON_AddItemToObject(report, "window_share",
			      model->is_known ? cJSON_CreateNumber(share_of_window(context))
					      : cJSON_CreateNull());
}
