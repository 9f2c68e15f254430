/* A launch is costly, so agents that differ only in their own texts share one. */
#include "ctxfs/query/agents.h"

#include "ctxfs/engine/client.h"

#define MAX_AGENTS 200 /* each may need a launch of its own, which reads all the others */

/* What the comparison is made from. */
typedef struct {
	AgentComparison *comparison;
	Source *source;
	const char *path;
	SourceType type;
	AgentVisitor visit;
	void *data;
	GHashTable *alike; /* the client's description of an agent -> its Share */
} Comparer;

/* What a row has in common with those of like agents. */
typedef struct {
	AgentRow row;
	TokenFamily family;
} Share;

static bool is_listed(const Extra *extra)
{
	return extra->decision->kind == KIND_SKILL || extra->decision->kind == KIND_COMMAND;
}

static void add_listing(Share *share, const Extras *extras)
{
	for (guint i = 0; i < extras->len; i++) {
		const Extra *extra = &g_array_index(extras, Extra, i);
		if (!is_listed(extra))
			continue;
		share->row.listed_skills++;
		share->row.extras_tokens += content_tokens(extra->content, share->family);
	}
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

static Share *share_new(const AgentComparison *comparison, const Context *context)
{
	const GArray *rows = comparison->rows;
	bool main_lists = rows->len > 0 && g_array_index(rows, AgentRow, 0).listed_skills > 0;
	Share *share = g_new(Share, 1);
	*share = (Share){ .family = context->launch->model.family };
	share->row = (AgentRow){
		.cost = context_cost(context),
		.layers = context->layers->len,
		.lacking = find_lacking(context, comparison->conversation),
		.lacks_listing = main_lists && !context->launch->lists_skills,
	};
	add_listing(share, context->launch->extras);
	add_listing(share, context->extras);
	return share;
}

static void share_free(Share *share)
{
	g_ptr_array_unref(share->row.lacking);
	g_free(share);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Share, share_free)

/* `name` and `own` are NULL for the main conversation. */
static void add_row(AgentComparison *comparison, const Share *share, const char *name,
		    const Extras *own)
{
	AgentRow row = share->row;
	row.name = g_strdup(name);
	g_ptr_array_ref(row.lacking);
	for (guint i = 0; own && i < own->len; i++) {
		const Extra *extra = &g_array_index(own, Extra, i);
		row.extras_tokens += content_tokens(extra->content, share->family);
		row.preloaded_skills += extra->decision->kind == KIND_PRELOADED;
		row.has_prompt |= extra->decision->kind == KIND_AGENT;
		row.has_memory |= extra->decision->kind == KIND_AGENT_MEMORY;
	}
	g_array_append_val(comparison->rows, row);
}

static Share *launch_agent(const Comparer *comparer, char *name)
{
	LaunchOptions options = comparer->comparison->options;
	options.agent = name;
	options.with_agents = false;
	g_autoptr(Resolver) resolver = resolver_new(comparer->source, &options);
	const Context *context = resolver_resolve_known(resolver, comparer->path, comparer->type);
	if (comparer->visit)
		comparer->visit(context, comparer->data);
	return share_new(comparer->comparison, context);
}

static void add_agent(const Comparer *comparer, char *name)
{
	const Launch *launch = comparer->comparison->conversation->launch;
	g_autoptr(GStringChunk) strings = g_string_chunk_new(256);
	g_autoptr(GPtrArray) decisions = decisions_new();
	g_autoptr(GArray) own = extras_new();
	Collector collector = { comparer->source, launch->options, strings, PHASE_LAUNCH,
				.decisions = decisions };
	g_autofree char *description =
		launch->options->client->describe_agent(launch, &collector, name, own);
	Share *share = comparer->visit ? NULL : g_hash_table_lookup(comparer->alike, description);
	if (!share) {
		share = launch_agent(comparer, name);
		g_hash_table_insert(comparer->alike, g_steal_pointer(&description), share);
	}
	add_row(comparer->comparison, share, name, own);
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
	comparison->options = *options;
	comparison->options.with_agents = comparison->options.with_extras = true;
	comparison->resolver = resolver_new(source, &comparison->options);
	const Context *conversation = comparison->conversation =
		resolver_resolve_known(comparison->resolver, path, type);
	const GPtrArray *names = conversation->launch->agent_names;
	comparison->agents = names->len;
	comparison->unusable = find_unusable(conversation->launch);
	if (visit)
		visit(conversation, data);
	g_autoptr(Share) share = share_new(comparison, conversation);
	add_row(comparison, share, NULL, NULL);

	g_autoptr(GHashTable) alike =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)share_free);
	Comparer comparer = { comparison, source, path, type, visit, data, alike };
	for (guint i = 0; i < MIN(names->len, MAX_AGENTS); i++)
		add_agent(&comparer, names->pdata[i]);
	return comparison;
}

void agent_comparison_free(AgentComparison *comparison)
{
	g_array_unref(comparison->rows);
	g_ptr_array_unref(comparison->unusable);
	resolver_free(comparison->resolver);
	g_free(comparison);
}
