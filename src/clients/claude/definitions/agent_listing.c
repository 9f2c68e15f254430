/* The client's own wording, by hand, since each token is counted. */
#include "agent_listing.h"

#include "definitions.h"
#include "skill_text.h"

#include <string.h>

static bool has(GPtrArray *names, const char *name)
{
	return g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL);
}

/* Appends those of `names` that are not among `left_out`, which may be NULL. Returns how many. */
static guint append_names(GString *line, const GPtrArray *names, GPtrArray *left_out)
{
	guint count = 0;
	for (guint i = 0; i < names->len; i++)
		if (!left_out || !has(left_out, names->pdata[i]))
			g_string_append(g_string_append(line, count++ ? ", " : ""),
					names->pdata[i]);
	return count;
}

static void append_tools(GString *line, const Agent *agent)
{
	static const char *const memory_tools[] = { "Write", "Edit", "Read" };
	const Document *document = agent->definition->document;
	g_autoptr(GPtrArray) tools = definition_list(document, "tools");
	g_autoptr(GPtrArray) denied = definition_list(document, "disallowedTools");
	if (tools->len == 0 || has(tools, "*")) {
		append_names(g_string_append(line, denied->len ? "All tools except " : "All tools"),
			     denied, NULL);
		return;
	}
	for (size_t i = 0; agent->memory_folder && i < G_N_ELEMENTS(memory_tools); i++)
		if (!has(tools, memory_tools[i]))
			g_ptr_array_add(tools, g_strdup(memory_tools[i]));
	if (append_names(line, tools, denied) == 0)
		g_string_append(line, "None");
}

static GString *describe_plugin_agent(const Decision *definition)
{
	Span given = skill_given_description(definition);
	const char *when = definition_string(definition->document, "when_to_use");
	GString *text = g_string_new_len(given.data, (gssize)given.length);
	if (text->len == 0 && when)
		g_string_append(text, when);
	else if (text->len == 0)
		g_string_printf(text, "Agent from %s plugin", definition->plugin);
	g_string_replace(text, "<", "&lt;", 0);
	return text;
}

static GString *describe(const Decision *definition)
{
	if (definition->plugin)
		return describe_plugin_agent(definition);
	GString *text = g_string_new(definition_string(definition->document, "description"));
	g_string_replace(text, "\\n", "\n", 0);
	return text;
}

void agent_listing_add(const Agents *agents, Extras *texts)
{
	for (guint i = 0; i < agents->len; i++) {
		const Agent *agent = &g_array_index(agents, Agent, i);
		if (!agent->definition)
			continue;
		g_autoptr(GString) line = describe(agent->definition);
		g_autofree char *head = g_strdup_printf("- %s: ", agent->name);
		append_tools(g_string_append(g_string_prepend(line, head), " (Tools: "), agent);
		g_string_append_c(line, ')');
		extras_add(texts, agent->definition, agent_shown_name(agent),
			   content_new((Span){ line->str, line->len }));
	}
}
