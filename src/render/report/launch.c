/* MCP servers, the output style, and the share of the context window. */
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

void launch_append_text(GString *out, const Context *context)
{
	const Launch *launch = context->launch;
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

void launch_add_json(cJSON *report, const Context *context)
{
	cJSON *list = cJSON_AddArrayToObject(report, "mcp_servers");
	g_autoptr(GPtrArray) servers = context_loaded(context, KIND_MCP_SERVER);
	for (guint i = 0; i < servers->len; i++) {
		const Decision *server = servers->pdata[i];
		cJSON *object = json_append_object(list);
		json_add_text(object, "name", server->name);
		json_add_text(object, "file", server->file);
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
