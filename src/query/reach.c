#include "ctxfs/query/reach.h"

#include "ctxfs/base/path.h"
#include "ctxfs/query/why.h"

typedef struct {
	const LayerName *layer; /* NULL stands for one that every path has */
	GHashTable *verdicts;   /* Context -> itself if it has the layer, else NULL */
	GPtrArray *paths;
} Reach;

static bool has_layer(const Context *context, const LayerName *layer)
{
	for (guint i = 0; i < context->layers->len; i++)
		if (layer_name_is(layer, context_layer(context, i)))
			return true;
	for (guint i = 0; i < context->extras->len; i++)
		if (layer_name_is(layer, g_array_index(context->extras, Extra, i).decision))
			return true;
	return false;
}

static void visit(const char *path, const Context *context, void *data)
{
	Reach *reach = data;
	void *verdict = NULL;
	if (!g_hash_table_lookup_extended(reach->verdicts, context, NULL, &verdict)) {
		verdict =
			!reach->layer || has_layer(context, reach->layer) ? (void *)context : NULL;
		g_hash_table_insert(reach->verdicts, (void *)context, verdict);
	}
	if (verdict)
		g_ptr_array_add(reach->paths, (char *)path);
}

static GPtrArray *find_paths(const Survey *survey, const LayerName *layer, GError **error)
{
	g_autoptr(GHashTable) verdicts = g_hash_table_new(NULL, NULL);
	g_autoptr(GPtrArray) paths = g_ptr_array_new();
	if (!survey_run(survey, visit, &(Reach){ layer, verdicts, paths }, error))
		return NULL;
	paths_sort(paths);
	return g_steal_pointer(&paths);
}

GPtrArray *reach_find(const Survey *survey, const LayerName *layer, GError **error)
{
	g_autoptr(GPtrArray) paths = find_paths(survey, layer, error);
	if (!paths || paths->len > 0)
		return g_steal_pointer(&paths);

	/*
	 * It may be a skill, an agent or settings. Those take more reading, so only now are they
	 * asked for. If one holds for any path, it holds for its own.
	 */
	g_autoptr(Verdict) own = verdict_new(survey, layer->path, layer, error);
	if (!own)
		return NULL;
	if (own->code != DECISION_LOADS || kind_is_layer(own->decision->kind))
		return g_steal_pointer(&paths);
	if (own->decision->phase == PHASE_LAUNCH)
		return find_paths(survey, NULL, error);
	LaunchOptions options = launch_options_in_full(survey->options);
	g_autoptr(Resolver) resolver = resolver_new(resolver_source(survey->resolver), &options);
	Survey whole = *survey;
	whole.resolver = resolver;
	return find_paths(&whole, layer, error);
}
