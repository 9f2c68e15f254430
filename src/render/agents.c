#include "ctxfs/render/agents.h"

#include "ctxfs/base/table.h"
#include "ctxfs/base/wrap.h"
#include "ctxfs/engine/explain.h"

#define MAX_NAMES 3
#define PIPE_COLUMNS 72

static void add_item(GString *list, const char *item)
{
	g_string_append(g_string_append(list, list->len ? ", " : ""), item);
}

static GString *list_gains(const AgentRow *row)
{
	GString *list = g_string_new(display_count(row->layers, "layer").text);
	if (row->listed_skills)
		add_item(list, display_count(row->listed_skills, "listed skill").text);
	if (row->has_prompt)
		add_item(list, "its prompt");
	if (row->preloaded_skills)
		add_item(list, display_count(row->preloaded_skills, "preloaded skill").text);
	if (row->has_memory)
		add_item(list, "its memory");
	return list;
}

static GString *list_lacks(const LaunchOptions *options, const AgentRow *row)
{
	GString *list = g_string_new(NULL);
	for (guint i = 0; i < MIN(row->lacking->len, MAX_NAMES); i++) {
		const Decision *layer = row->lacking->pdata[i];
		g_autofree char *name = display_path(options, layer->file);
		add_item(list, name);
	}
	if (row->lacking->len > MAX_NAMES)
		add_item(list, display_count(row->lacking->len - MAX_NAMES, "more layer").text);
	if (row->lacks_listing)
		add_item(list, "the skill listing");
	return list;
}

static const char *name_of(const AgentRow *row)
{
	return row->name ? row->name : "(main)";
}

static void add_row(Table *table, const AgentRow *row)
{
	Cost cost = row->cost;
	g_autofree char *name = display_text(name_of(row));
	table_add(table,
		  CELLS(name, display_number(cost.total).text, display_number(cost.launch).text,
			display_number(cost.access).text, display_number(row->extras_tokens).text));
	table_add_bar(table, cost.launch, cost.access);
}

static char *describe_row(const LaunchOptions *options, const AgentRow *row)
{
	g_autoptr(GString) gains = list_gains(row);
	g_autoptr(GString) lacks = list_lacks(options, row);
	return g_strconcat("  gets:  ", gains->str, lacks->len ? "\n  lacks: " : NULL, lacks->str,
			   NULL);
}

/* Agents that get and lack the same are named together. */
static void append_groups(const LaunchOptions *options, const GArray *rows, GString *out)
{
	g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
	for (guint i = 0; i < rows->len; i++)
		g_ptr_array_add(texts, describe_row(options, &g_array_index(rows, AgentRow, i)));
	for (guint i = 0; i < rows->len; i++) {
		guint first = 0;
		g_ptr_array_find_with_equal_func(texts, texts->pdata[i], g_str_equal, &first);
		if (first < i)
			continue;
		g_autoptr(GString) names = g_string_new(NULL);
		for (guint j = i; j < rows->len; j++)
			if (g_str_equal(texts->pdata[j], texts->pdata[i]))
				add_item(names, name_of(&g_array_index(rows, AgentRow, j)));
		g_autofree char *shown = display_text(names->str);
		g_string_append_printf(out, "\n- %s\n%s\n", shown, (char *)texts->pdata[i]);
	}
}

static void append_unusable(const Context *conversation, const Decision *decision, GString *out)
{
	g_autofree char *name = display_path(conversation->launch->options, decision->file);
	g_autofree char *reason =
		explain_outcome(conversation, &(Outcome){ decision, decision->code, NULL });
	g_string_append_printf(out, "\nNot an agent: %s: %s.\n", name, reason);
}

void agent_comparison_append_text(const AgentComparison *comparison, GString *out, Screen screen)
{
	const GArray *rows = comparison->rows;
	g_autoptr(Table) table =
		table_new(CELLS("agent", ">tokens", "?>launch", "?>access", ">extras"));
	for (guint i = 0; i < rows->len; i++)
		add_row(table, &g_array_index(rows, AgentRow, i));
	table_append_to(table, g_string_append_c(out, '\n'), screen);

	size_t prose = out->len;
	append_groups(comparison->conversation->launch->options, rows, out);
	for (guint i = 0; i < comparison->unusable->len; i++)
		append_unusable(comparison->conversation, comparison->unusable->pdata[i], out);
	if (comparison->agents > rows->len - 1)
		g_string_append_printf(
			out, "\nOnly the first %u of %s are shown; --agent shows any one.\n",
			rows->len - 1, display_count(comparison->agents, "agent").text);
	wrap_lines(out, prose, screen.columns ? screen.columns : PIPE_COLUMNS);
}
