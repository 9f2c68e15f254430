#include "ctxfs/query/reach.h"

#include "ctxfs/base/path.h"

typedef struct {
	const LayerName *layer;
	GHashTable *verdicts; /* Context -> itself if it has the layer, else NULL */
	GPtrArray *paths;
} Reach;

static bool has_layer(const Context *context, const LayerName *layer)
{
	for (guint i = 0; i < context->layers->len; i++)
		if (layer_name_is(layer, context_layer(context, i)))
			return true;
	return false;
}

static void visit(const char *path, const Context *context, void *data)
{
	Reach *reach = data;
	void *verdict = NULL;
	if (!g_hash_table_lookup_extended(reach->verdicts, context, NULL, &verdict)) {
		verdict = has_layer(context, reach->layer) ? (void *)context : NULL;
		g_hash_table_insert(reach->verdicts, (void *)context, verdict);
	}
	if (verdict)
		g_ptr_array_add(reach->paths, (char *)path);
}

GPtrArray *reach_find(const Survey *survey, const LayerName *layer, GError **error)
{
	g_autoptr(GHashTable) verdicts = g_hash_table_new(NULL, NULL);
	g_autoptr(GPtrArray) paths = g_ptr_array_new();
	if (!survey_run(survey, visit, &(Reach){ layer, verdicts, paths }, error))
		return NULL;
	paths_sort(paths);
	return g_steal_pointer(&paths);
}
