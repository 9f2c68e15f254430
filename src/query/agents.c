#include "ctxfs/query/agents.h"

#define MAX_AGENTS 200 /* each is a launch of its own, which reads all the others */

typedef struct {
	LaunchOptions options; /* borrows its strings */
	Resolver *resolver;
} AgentLaunch;

static void agent_launch_free(void *data)
{
	AgentLaunch *launch = data;
	resolver_free(launch->resolver);
	g_free(launch);
}

/* `agent` is NULL for the main conversation. */
static Resolver *add_launch(AgentComparison *comparison, Source *source,
			    const LaunchOptions *options, const char *agent)
{
	AgentLaunch *launch = g_new(AgentLaunch, 1);
	launch->options = *options;
	launch->options.agent = (char *)agent;
	launch->options.with_agents = !agent;
	launch->resolver = resolver_new(source, &launch->options);
	g_ptr_array_add(comparison->launches, launch);
	return launch->resolver;
}

static size_t count_extras(const Context *context, Kind kind)
{
	size_t count = 0;
	for (guint i = 0; i < context->launch->extras->len; i++)
		count += g_array_index(context->launch->extras, Extra, i).decision->kind == kind;
	return count;
}

static size_t count_listed(const Context *context)
{
	return count_extras(context, KIND_SKILL) + count_extras(context, KIND_COMMAND) +
	       context->extras->len;
}

static GPtrArray *find_lacking(const Context *context, const Context *conversation)
{
	g_autoptr(GHashTable) has = g_hash_table_new(g_str_hash, g_str_equal);
	for (guint i = 0; i < context->layers->len; i++)
		g_hash_table_add(has, (char *)context_layer(context, i)->file);

	GPtrArray *lacking = g_ptr_array_new();
	for (guint i = 0; i < conversation->layers->len; i++)
		if (!g_hash_table_contains(has, context_layer(conversation, i)->file))
			g_ptr_array_add(lacking, (void *)context_layer(conversation, i));
	return lacking;
}

static void add_row(GArray *rows, const Context *context, const Context *conversation)
{
	AgentRow row = {
		.context = context,
		.listed_skills = count_listed(context),
		.preloaded_skills = count_extras(context, KIND_PRELOADED),
		.has_prompt = count_extras(context, KIND_AGENT) > 0,
		.has_memory = count_extras(context, KIND_AGENT_MEMORY) > 0,
		.lacking = find_lacking(context, conversation),
		.lacks_listing = count_listed(conversation) > 0 && !context->launch->lists_skills,
	};
	g_array_append_val(rows, row);
}

static void row_clear(void *row)
{
	g_ptr_array_unref(((AgentRow *)row)->lacking);
}

static GPtrArray *find_unusable(const Launch *launch)
{
	GPtrArray *unusable = g_ptr_array_new();
	for (guint i = 0; i < launch->decisions->len; i++) {
		Decision *decision = launch->decisions->pdata[i];
		if (decision->kind == KIND_AGENT && decision_code_is_near_miss(decision->code))
			g_ptr_array_add(unusable, decision);
	}
	return unusable;
}

/*
 * Most agents are given the same lines about skills. This makes equal texts one Content, which is
 * then counted once. `known` leads from a GBytes to the first Content that had it.
 */
static void share_texts(Extras *extras, GHashTable *known)
{
	for (guint i = 0; i < extras->len; i++) {
		Extra *extra = &g_array_index(extras, Extra, i);
		Content *same = g_hash_table_lookup(known, extra->content->bytes);
		if (!same) {
			g_hash_table_insert(known, extra->content->bytes, extra->content);
		} else if (same != extra->content) {
			content_unref(extra->content);
			extra->content = content_ref(same);
		}
	}
}

AgentComparison *agent_comparison_new(Source *source, const LaunchOptions *options,
				      const char *path, SourceType type)
{
	AgentComparison *comparison = g_new(AgentComparison, 1);
	comparison->launches = g_ptr_array_new_with_free_func(agent_launch_free);
	comparison->rows = g_array_new(FALSE, FALSE, sizeof(AgentRow));
	g_array_set_clear_func(comparison->rows, row_clear);

	const Context *conversation =
		resolver_resolve_known(add_launch(comparison, source, options, NULL), path, type);
	const GPtrArray *names = conversation->launch->agent_names;
	comparison->agents = names->len;
	comparison->unusable = find_unusable(conversation->launch);
	add_row(comparison->rows, conversation, conversation);
	for (guint i = 0; i < MIN(names->len, MAX_AGENTS); i++) {
		Resolver *resolver = add_launch(comparison, source, options, names->pdata[i]);
		add_row(comparison->rows, resolver_resolve_known(resolver, path, type),
			conversation);
	}
	g_autoptr(GHashTable) texts = g_hash_table_new(g_bytes_hash, g_bytes_equal);
	for (guint i = 0; i < comparison->rows->len; i++)
		share_texts(g_array_index(comparison->rows, AgentRow, i).context->launch->extras,
			    texts);
	return comparison;
}

void agent_comparison_free(AgentComparison *comparison)
{
	g_array_unref(comparison->rows);
	g_ptr_array_unref(comparison->unusable);
	g_ptr_array_unref(comparison->launches);
	g_free(comparison);
}
