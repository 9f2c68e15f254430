/* Plugins, MCP servers, the output style, and the share of the context window. */
#include "ctxfs/engine/explain.h"
#include "parts.h"

static const char *output_style_of(const Context *context)
{
	return context->launch->output_style ? context->launch->output_style : "default";
}

static double share_of_window(const Context *context)
{
	return (double)(context_cost(context).total + context_extras_tokens(context)) /
	       (double)context->launch->model.window;
}

void launch_add_text(const Page *page, const Context *context)
{
	const Launch *launch = context->launch;
	g_autoptr(GPtrArray) servers = context_loaded(context, KIND_MCP_SERVER);
	List list = { .title = "MCP servers, whose cost is unknown offline", .top = TOP_ROWS };
	for (guint i = 0; i < servers->len; i++) {
		const Decision *server = servers->pdata[i];
		list_add(&list, 0, display_text(server->name),
			 display_path(launch->options, server->file));
	}
	page_add_list(page, &list);

	page_add_heading(page, "The rest of a request");
	if (launch->model.is_known)
		page_say(page, "Layers and extras take %.1f%% of the model's context window of %s.",
			 100 * share_of_window(context),
			 display_count(launch->model.window, "token").text);
	size_t own_part = context_request_cost(context).client;
	if (own_part)
		page_say(page, "The client's own prompt and tools take about %s more.",
			 display_count(own_part, "token").text);
	g_autofree char *style = display_text(output_style_of(context));
	page_say(page, "Output style: %s.", style);
	if (servers->len == 0)
		page_say(page, "MCP servers: none.");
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
	json_add_number_if(report, "context_window", model->is_known, (double)model->window);
	json_add_number_if(report, "window_share", model->is_known, share_of_window(context));
}
