#include "holdings.h"

#include "ctxfs/base/path.h"

static TrimState *hold(Holdings *holdings, const Decision *decision)
{
	TrimState *state = g_tree_lookup(holdings->files, decision->file);
	if (!state) {
		state = g_new0(TrimState, 1);
		state->decision = decision;
		g_tree_insert(holdings->files, (char *)decision->file, state);
	}
	return state;
}

/* Returns whether any of them has a file inlined. */
static bool hold_layers(Holdings *holdings, GHashTable *uses)
{
	bool has_inlined = false;
	g_autoptr(GHashTable) states = g_hash_table_new(NULL, NULL); /* by the names' addresses */
	GHashTableIter contexts;
	g_hash_table_iter_init(&contexts, uses);
	for (void *key, *use; g_hash_table_iter_next(&contexts, &key, &use);) {
		const Context *context = key;
		for (guint i = 0; i < context->layers->len; i++) {
			const Decision *layer = context_layer(context, i);
			TrimState *state = g_hash_table_lookup(states, layer->file);
			if (!state) {
				state = hold(holdings, layer);
				g_hash_table_insert(states, (char *)layer->file, state);
			}
			if (decision_is_less_cut(layer, state->decision))
				state->decision = layer;
			state->files += ((ContextUse *)use)->files;
			has_inlined |= layer->inlined != NULL;
		}
	}
	return has_inlined;
}

/* A file inside a layer has paragraphs of its own to follow, unless it is a layer too. */
static void hold_inlined(Holdings *holdings, GHashTable *uses)
{
	g_autoptr(GHashTable) layers = g_hash_table_new(NULL, NULL); /* their real paths */
	g_autoptr(GHashTable) once = g_hash_table_new(NULL, NULL);   /* in one context */
	for (GTreeNode *at = g_tree_node_first(holdings->files); at; at = g_tree_node_next(at))
		g_hash_table_add(layers,
				 (char *)((TrimState *)g_tree_node_value(at))->decision->real);
	GHashTableIter contexts;
	g_hash_table_iter_init(&contexts, uses);
	for (void *context, *use; g_hash_table_iter_next(&contexts, &context, &use);) {
		g_autoptr(GPtrArray) files = context_files(context);
		g_hash_table_remove_all(once);
		for (guint i = 0; i < files->len; i++) {
			const Decision *file = files->pdata[i];
			if (file->code == DECISION_INLINED &&
			    !g_hash_table_contains(layers, file->real) &&
			    g_hash_table_add(once, (char *)file->real))
				hold(holdings, file)->files += ((ContextUse *)use)->files;
		}
	}
}

static void hold_listed(Holdings *holdings, const Extras *extras)
{
	for (guint i = 0; i < extras->len; i++) {
		Extra *extra = &g_array_index(extras, Extra, i);
		const Decision *decision = extra->decision;
		if (decision->document)
			hold(holdings, decision);
		if (decision->kind == KIND_SKILL || decision->kind == KIND_COMMAND)
			g_hash_table_insert(holdings->listing, (char *)decision->file, extra);
	}
}

static void hold_launch(Holdings *holdings, const Launch *launch)
{
	hold_listed(holdings, launch->extras);
	for (guint i = 0; i < launch->decisions->len; i++) {
		const Decision *decision = launch->decisions->pdata[i];
		if (decision->kind == KIND_AGENT && decision->code == DECISION_OTHER_AGENT)
			hold(holdings, decision);
	}
}

/* Whether some skill still waits for a path that matches it. */
static bool lacks_scoped_skill(const Holdings *holdings, const Launch *launch)
{
	for (guint i = 0; i < launch->decisions->len; i++) {
		const Decision *decision = launch->decisions->pdata[i];
		if (decision->kind == KIND_SKILL && decision->code == DECISION_SCOPED &&
		    !g_hash_table_contains(holdings->listing, decision->file))
			return true;
	}
	return false;
}

static void visit(G_GNUC_UNUSED const char *path, const Context *context, void *holdings)
{
	hold_listed(holdings, context->extras);
}

/* Whether nothing keeps the path from what its plan gives. */
static bool is_typical(const Context *context)
{
	return !context->key.outside && context_guard(context)->effect != EFFECT_DENY;
}

/* Without patterns, typical paths that have the same plan are told of the same skills. */
static bool visit_examples(Holdings *holdings, const Survey *survey, GHashTable *uses,
			   GError **error)
{
	g_autoptr(SurveyRun) run = survey_start(survey);
	g_autoptr(GHashTable) done = g_hash_table_new(NULL, NULL);
	GHashTableIter contexts;
	g_hash_table_iter_init(&contexts, uses);
	for (void *used, *use; g_hash_table_iter_next(&contexts, &used, &use);) {
		const RepoFile *example = ((ContextUse *)use)->example;
		Plan *plan = ((Context *)used)->key.plan;
		if (!example || g_hash_table_contains(done, plan))
			continue;
		const Context *context = survey_resolve(run, example).context;
		if (context)
			hold_listed(holdings, context->extras);
		if (context && is_typical(context))
			g_hash_table_add(done, plan);
	}
	return survey_finish(run, error);
}

Holdings *holdings_new(const DiffSide *side, GHashTable *uses, GError **error)
{
	g_autoptr(Holdings) holdings = g_new0(Holdings, 1);
	holdings->files = paths_tree_new(NULL, g_free);
	holdings->listing = g_hash_table_new(g_str_hash, g_str_equal);
	holdings->options = *side->survey.options;
	holdings->options.with_extras = holdings->options.with_agents = true;
	holdings->resolver =
		resolver_new(resolver_source(side->survey.resolver), &holdings->options);

	if (hold_layers(holdings, uses))
		hold_inlined(holdings, uses);
	Survey survey = { holdings->resolver, &holdings->options, &(int){ 0 }, SURVEY_LENIENT,
			  .gaps = &holdings->gaps };
	const Launch *launch = resolver_launch(holdings->resolver)->launch;
	hold_launch(holdings, launch);
	bool is_done = visit_examples(holdings, &survey, uses, error) &&
		       (!lacks_scoped_skill(holdings, launch) ||
			survey_run(&survey, visit, holdings, error));
	return is_done ? g_steal_pointer(&holdings) : NULL;
}

void holdings_free(Holdings *holdings)
{
	g_tree_unref(holdings->files);
	g_hash_table_unref(holdings->listing);
	resolver_free(holdings->resolver);
	g_free(holdings->gaps.unknown);
	g_free(holdings);
}
