/* Names a layer, and finds the paths that it loads for. */
#include "ctxfs/base/error.h"
#include "ctxfs/base/path.h"
#include "ctxfs/query/why.h"

#include <string.h>

bool layer_name_find(Resolver *resolver, const char *path, LayerName *layer, GError **error)
{
	if (strcmp(path_name(path), MANAGED_SETTINGS_LAYER) == 0) {
		*layer = (LayerName){ MANAGED_SETTINGS_LAYER, NULL };
		return true;
	}
	Source *source = resolver_source(resolver);
	const SourceFile *found = source_find_any(source, path);
	*layer = (LayerName){ path, found->type == SOURCE_FILE ? found->path : NULL };
	SourceType type = source_peek(source, path);
	if ((type == SOURCE_ABSENT && found->type != SOURCE_UNREADABLE) || type == SOURCE_FOLDER)
		return error_set(
			error,
			"unknown layer '%s': %s; 'ctxfs show --summary PATH' lists a path's layers",
			display_relative(resolver_launch(resolver)->launch->options, path),
			type == SOURCE_FOLDER ? "it is a folder" : "there is no such file");
	return true;
}

bool layer_name_is(const LayerName *layer, const Decision *decision)
{
	return strcmp(layer->path, decision->file) == 0 ||
	       strcmp(layer->path, decision->spelled) == 0 ||
	       (layer->real && g_strcmp0(layer->real, decision->real) == 0);
}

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
