#include "ctxfs/query/reach.h"

#include "ctxfs/base/path.h"
#include "ctxfs/query/why.h"

typedef struct {
	const LayerName *layer;
	const Verdict *model; /* set for a file that is no layer, about which `why` is asked */
	GHashTable *verdicts; /* Context -> itself if the file counts in it, else NULL */
	GPtrArray *paths;
} Reach;

static bool counts_for(const Reach *reach, const char *path, const Context *context)
{
	if (reach->model) {
		g_autofree char *absolute = path_join(reach->model->options->repository, path);
		g_autoptr(Verdict) verdict = verdict_new_like(reach->model, absolute, NULL);
		return verdict && verdict->code == DECISION_LOADS;
	}
	g_autoptr(GPtrArray) files = context_files(context);
	for (guint i = 0; i < files->len; i++)
		if (layer_name_is(reach->layer, files->pdata[i]))
			return true;
	return false;
}

static void visit(const char *path, const Context *context, void *data)
{
	Reach *reach = data;
	void *verdict = NULL;
	if (!g_hash_table_lookup_extended(reach->verdicts, context, NULL, &verdict)) {
		verdict = counts_for(reach, path, context) ? (void *)context : NULL;
		g_hash_table_insert(reach->verdicts, (void *)context, verdict);
	}
	if (verdict)
		g_ptr_array_add(reach->paths, (char *)path);
}

static GPtrArray *find_paths(const Survey *survey, const LayerName *layer, const Verdict *model,
			     GError **error)
{
	g_autoptr(GHashTable) verdicts = g_hash_table_new(NULL, NULL);
	g_autoptr(GPtrArray) paths = g_ptr_array_new();
	if (!survey_run(survey, visit, &(Reach){ layer, model, verdicts, paths }, error))
		return NULL;
	paths_sort(paths);
	return g_steal_pointer(&paths);
}

GPtrArray *reach_find(const Survey *survey, const LayerName *layer, GError **error)
{
	g_autoptr(GPtrArray) paths = find_paths(survey, layer, NULL, error);
	if (!paths || paths->len > 0)
		return g_steal_pointer(&paths);

	/* It may be a skill, an agent or settings. Those take more reading, so they come last. */
	g_autoptr(Verdict) own = verdict_new(survey, layer->path, layer, error);
	if (!own)
		return NULL;
	if (!own->decision || kind_is_layer(own->decision->kind))
		return g_steal_pointer(&paths);
	LaunchOptions options = launch_options_in_full(survey->options);
	g_autoptr(Resolver) resolver = resolver_new(resolver_source(survey->resolver), &options);
	Survey whole = *survey;
	whole.resolver = resolver;
	return find_paths(&whole, layer, own, error);
}
