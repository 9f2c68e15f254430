#include "ctxfs/query/agents.h"

#define MAX_AGENTS 200 /* each is a launch of its own, which reads all the others */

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

/*
 * Most agents are given the same lines about skills, so each text is counted once. `counts` leads
 * from its bytes to a reference to the first Content that had them.
 */
static size_t count_tokens(const Extras *extras, TokenFamily family, GHashTable *counts)
{
	size_t tokens = 0;
	for (guint i = 0; i < extras->len; i++) {
		Content *content = g_array_index(extras, Extra, i).content;
		Content *first = g_hash_table_lookup(counts, content->bytes);
		if (!first)
			g_hash_table_insert(counts, content->bytes, first = content_ref(content));
		tokens += content->tokens[family] = content_tokens(first, family);
	}
	return tokens;
}

/* A new resolver for the next row. `agent` is NULL for the main conversation. */
static Resolver *start_row(AgentComparison *comparison, Source *source, const LaunchOptions *like,
			   char *agent)
{
	LaunchOptions *options = &comparison->options[comparison->rows->len];
	*options = *like;
	options->agent = agent;
	options->with_agents = !agent;
	return resolver_new(source, options);
}

static void add_row(AgentComparison *comparison, const Context *context, GHashTable *counts)
{
	const Context *conversation = comparison->conversation;
	const Launch *launch = context->launch;
	AgentRow row = {
		.name = g_strdup(launch->agent),
		.cost = context_cost(context),
		.extras_tokens = count_tokens(launch->extras, launch->model.family, counts) +
				 count_tokens(context->extras, launch->model.family, counts),
		.layers = context->layers->len,
		.listed_skills = count_listed(context),
		.preloaded_skills = count_extras(context, KIND_PRELOADED),
		.has_prompt = count_extras(context, KIND_AGENT) > 0,
		.has_memory = count_extras(context, KIND_AGENT_MEMORY) > 0,
		.lacking = find_lacking(context, conversation),
		.lacks_listing = count_listed(conversation) > 0 && !context->launch->lists_skills,
	};
	g_array_append_val(comparison->rows, row);
}

static void row_clear(void *row)
{
	g_free(((AgentRow *)row)->name);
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

AgentComparison *agent_comparison_new(Source *source, const LaunchOptions *options,
				      const char *path, SourceType type, AgentVisitor visit,
				      void *data)
{
	AgentComparison *comparison = g_new(AgentComparison, 1);
	comparison->rows = g_array_new(FALSE, FALSE, sizeof(AgentRow));
	g_array_set_clear_func(comparison->rows, row_clear);
	comparison->options = g_new(LaunchOptions, MAX_AGENTS + 1);
	comparison->resolver = start_row(comparison, source, options, NULL);
	const Context *conversation = comparison->conversation =
		resolver_resolve_known(comparison->resolver, path, type);
	const GPtrArray *names = conversation->launch->agent_names;
	comparison->agents = names->len;
	comparison->unusable = find_unusable(conversation->launch);

	g_autoptr(GHashTable) counts = g_hash_table_new_full(g_bytes_hash, g_bytes_equal, NULL,
							     (GDestroyNotify)content_unref);
	for (guint i = 0; i <= MIN(names->len, MAX_AGENTS); i++) {
		g_autoptr(Resolver) resolver =
			i > 0 ? start_row(comparison, source, options, names->pdata[i - 1]) : NULL;
		const Context *context =
			resolver ? resolver_resolve_known(resolver, path, type) : conversation;
		add_row(comparison, context, counts);
		if (visit)
			visit(context, data);
	}
	return comparison;
}

void agent_comparison_free(AgentComparison *comparison)
{
	g_array_unref(comparison->rows);
	g_ptr_array_unref(comparison->unusable);
	resolver_free(comparison->resolver);
	g_free(comparison->options);
	g_free(comparison);
}
