#include "ctxfs/query/layer_set.h"

#include "ctxfs/base/path.h"
#include "ctxfs/engine/client.h"

#include <stdlib.h>
#include <string.h>

/* Where a layer loads on access. */
typedef struct {
	const char *folder; /* relative to the repository; "" for its root */
	Document *rule;     /* with the patterns; NULL if it loads for all of the folder */
} Area;

typedef struct {
	LayerCost cost;
	GArray *areas; /* of Area */
} Layer;

struct LayerSet {
	const LaunchOptions *options;
	GStringChunk *names; /* keeps each once, so equal names have the same address */
	GHashTable *layers;  /* name -> Layer */
	GHashTable *added;   /* the client's name of each scoped rule so far -> its base */
	size_t launch;
};

char *layer_folder(const LaunchOptions *options, const Decision *layer)
{
	return layer->base ? g_strdup(layer->base)
			   : options->client->folder_of(decision_origin(layer)->spelled);
}

static void area_clear(void *data)
{
	g_clear_pointer(&((Area *)data)->rule, document_unref);
}

static void layer_free(void *data)
{
	Layer *layer = data;
	g_array_unref(layer->areas);
	g_free(layer);
}

static Layer *add_layer(LayerSet *set, const Context *context, const Decision *decision)
{
	char *name = g_string_chunk_insert_const(set->names, decision->file);
	Layer *layer = g_hash_table_lookup(set->layers, name);
	if (layer)
		return layer;
	layer = g_new(Layer, 1);
	*layer = (Layer){ { context_tokens_of(context, decision), decision->phase },
			  g_array_new(FALSE, FALSE, sizeof(Area)) };
	g_array_set_clear_func(layer->areas, area_clear);
	g_hash_table_insert(set->layers, name, layer);
	return layer;
}

LayerSet *layer_set_new(const Context *launch, GStringChunk *names)
{
	LayerSet *set = g_new(LayerSet, 1);
	*set = (LayerSet){ launch->launch->options, names,
			   g_hash_table_new_full(NULL, NULL, NULL, layer_free),
			   g_hash_table_new(NULL, NULL), context_cost(launch).launch };
	for (guint i = 0; i < launch->layers->len; i++)
		add_layer(set, launch, context_layer(launch, i));
	return set;
}

void layer_set_free(LayerSet *set)
{
	g_hash_table_unref(set->layers);
	g_hash_table_unref(set->added);
	g_free(set);
}

static void add_area(LayerSet *set, Layer *layer, const Decision *decision)
{
	g_autofree char *folder = layer_folder(set->options, decision);
	const char *relative = path_below(set->options->repository, folder);
	Area area = { g_string_chunk_insert_const(set->names, relative ? relative : ""),
		      decision->base ? decision->document : NULL };
	for (guint i = layer->areas->len; i-- > 0;)
		if (memcmp(&g_array_index(layer->areas, Area, i), &area, sizeof(area)) == 0)
			return;
	if (area.rule)
		document_ref(area.rule);
	g_array_append_val(layer->areas, area);
}

void layer_set_add_folder(LayerSet *set, const Context *context)
{
	if (context_guard(context)->effect == EFFECT_DENY)
		return;
	const GPtrArray *decisions = context->key.plan->decisions;
	for (guint i = 0; i < decisions->len; i++) {
		const Decision *decision = decisions->pdata[i];
		bool is_repeat = decision->base &&
				 g_hash_table_lookup(set->added, decision->file) == decision->base;
		if (is_repeat || !decision_is_layer(decision))
			continue;
		g_hash_table_insert(set->added, (char *)decision->file, (char *)decision->base);
		add_area(set, add_layer(set, context, decision), decision);
	}
}

size_t layer_set_launch(const LayerSet *set)
{
	return set->launch;
}

bool layer_patterns_equal(const PatternList *one, const PatternList *other)
{
	if (one == other || !one || !other)
		return one == other;
	size_t length = pattern_list_length(one);
	bool same = length == pattern_list_length(other);
	for (size_t i = 0; same && i < length; i++)
		same = strcmp(pattern_list_get(one, i)->expanded,
			      pattern_list_get(other, i)->expanded) == 0;
	return same;
}

static const PatternList *patterns_of(const Area *area)
{
	return area->rule ? area->rule->paths : NULL;
}

static bool have_same_areas(const Layer *one, const Layer *other)
{
	bool same = one->areas->len == other->areas->len;
	for (guint i = 0; same && i < one->areas->len; i++) {
		const Area *mine = &g_array_index(one->areas, Area, i);
		const Area *theirs = &g_array_index(other->areas, Area, i);
		same = mine->folder == theirs->folder &&
		       layer_patterns_equal(patterns_of(mine), patterns_of(theirs));
	}
	return same;
}

static bool loads_for(const Layer *layer, const char *path)
{
	for (guint i = 0; i < layer->areas->len; i++) {
		const Area *area = &g_array_index(layer->areas, Area, i);
		const char *rest = *area->folder ? path_below(area->folder, path) : path;
		const Pattern *pattern =
			rest && area->rule ? pattern_list_decide(area->rule->paths, rest) : NULL;
		if (area->rule ? pattern && !pattern->negated : rest != NULL)
			return true;
	}
	return false;
}

static void count_paths(LayerChange *change, const Layer *before, const Layer *after,
			FileList *files)
{
	const RepoFile *file = NULL;
	for (size_t i = 0; (file = file_list_at(files, i)); i++) {
		bool had = loads_for(before, file->path);
		bool has = loads_for(after, file->path);
		change->gained += has && !had;
		change->lost += had && !has;
	}
}

static void compare_layer(GArray *changes, const char *name, const Layer *before,
			  const Layer *after, FileList *files)
{
	LayerCost none = { 0, PHASE_ACCESS };
	LayerChange change = { name, before ? before->cost : none,
			       .after = after ? after->cost : none };
	bool same_phase = change.before.phase == change.after.phase;
	if (before && after && same_phase && !have_same_areas(before, after))
		count_paths(&change, before, after, files);
	if (!same_phase || change.before.tokens != change.after.tokens || change.gained ||
	    change.lost)
		g_array_append_val(changes, change);
}

static long at_launch(LayerCost cost)
{
	return cost.phase == PHASE_LAUNCH ? (long)cost.tokens : 0;
}

static int largest_first(const void *a, const void *b)
{
	const LayerChange *one = a;
	const LayerChange *other = b;
	long order = labs(at_launch(other->after) - at_launch(other->before)) -
		     labs(at_launch(one->after) - at_launch(one->before));
	if (order == 0)
		order = labs((long)other->after.tokens - (long)other->before.tokens) -
			labs((long)one->after.tokens - (long)one->before.tokens);
	return order ? (order > 0) - (order < 0) : strcmp(one->file, other->file);
}

GArray *layer_set_compare(const LayerSet *before, const LayerSet *after, FileList *files)
{
	GArray *changes = g_array_new(FALSE, FALSE, sizeof(LayerChange));
	GHashTableIter layers;
	g_hash_table_iter_init(&layers, after->layers);
	for (void *name, *layer; g_hash_table_iter_next(&layers, &name, &layer);)
		compare_layer(changes, name, g_hash_table_lookup(before->layers, name), layer,
			      files);
	g_hash_table_iter_init(&layers, before->layers);
	for (void *name, *layer; g_hash_table_iter_next(&layers, &name, &layer);)
		if (!g_hash_table_contains(after->layers, name))
			compare_layer(changes, name, layer, NULL, files);
	g_array_sort(changes, largest_first);
	return changes;
}
