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

/* Names are kept once each, so equal names have the same address. */
struct LayerSet {
	GHashTable *layers; /* name -> Layer */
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

static GHashTable *layers_new(void)
{
	return g_hash_table_new_full(NULL, NULL, NULL, layer_free);
}

/* The layer `name` of `layers`. If that is new, it gets `cost`. */
static Layer *add_layer(GHashTable *layers, const char *name, LayerCost cost)
{
	Layer *layer = g_hash_table_lookup(layers, name);
	if (layer)
		return layer;
	layer = g_new(Layer, 1);
	*layer = (Layer){ cost, g_array_new(FALSE, FALSE, sizeof(Area)) };
	g_array_set_clear_func(layer->areas, area_clear);
	g_hash_table_insert(layers, (char *)name, layer);
	return layer;
}

static void add_area(Layer *layer, Area area)
{
	for (guint i = layer->areas->len; i-- > 0;)
		if (memcmp(&g_array_index(layer->areas, Area, i), &area, sizeof(area)) == 0)
			return;
	if (area.rule)
		document_ref(area.rule);
	g_array_append_val(layer->areas, area);
}

static void add_decision(LayerSet *set, const Context *context, const Decision *decision,
			 GStringChunk *names)
{
	const LaunchOptions *options = context->launch->options;
	Layer *layer =
		add_layer(set->layers, g_string_chunk_insert_const(names, decision->file),
			  (LayerCost){ context_tokens_of(context, decision), decision->phase });
	if (decision->phase == PHASE_LAUNCH) {
		set->launch += layer->cost.tokens;
		return;
	}
	g_autofree char *folder = layer_folder(options, decision);
	const char *relative = path_below(options->repository, folder);
	add_area(layer, (Area){ g_string_chunk_insert_const(names, relative ? relative : ""),
				decision->base ? decision->document : NULL });
}

LayerSet *layer_set_new(const Context *context, bool is_top, GStringChunk *names)
{
	LayerSet *set = g_new(LayerSet, 1);
	*set = (LayerSet){ layers_new(), 0 };
	for (guint i = 0; is_top && i < context->layers->len; i++)
		if (context_layer(context, i)->phase == PHASE_LAUNCH)
			add_decision(set, context, context_layer(context, i), names);
	const Loss *loss = &context->key.loss;
	if (context_guard(context)->effect == EFFECT_DENY ||
	    (loss->first && loss->code == DECISION_PATH_REFUSED))
		return set;

	const char *top = context->launch->options->launch_dir;
	const GPtrArray *decisions = context->key.plan->decisions;
	const char *top_base = NULL; /* the last of a rule that the top folder has already */
	for (guint i = 0; i < decisions->len; i++) {
		const Decision *decision = decisions->pdata[i];
		if (!is_top && decision->base &&
		    (decision->base == top_base || path_below(decision->base, top)))
			top_base = decision->base;
		else if (decision_is_layer(decision))
			add_decision(set, context, decision, names);
	}
	return set;
}

void layer_set_free(LayerSet *set)
{
	g_hash_table_unref(set->layers);
	g_free(set);
}

size_t layer_set_launch(const LayerSet *set)
{
	return set->launch;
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
		       pattern_lists_equal(patterns_of(mine), patterns_of(theirs));
	}
	return same;
}

static bool loads_for(const Layer *layer, const char *path)
{
	for (guint i = 0; i < layer->areas->len; i++) {
		const Area *area = &g_array_index(layer->areas, Area, i);
		size_t length = strlen(area->folder);
		if (length && (strncmp(area->folder, path, length) != 0 || path[length] != '/'))
			continue;
		const char *rest = length ? path + length + 1 : path;
		const Pattern *pattern =
			area->rule ? pattern_list_decide(area->rule->paths, rest) : NULL;
		if (!area->rule || (pattern && !pattern->negated))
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

static void add_names(GHashTable *names, const LayerSet *set)
{
	if (!set)
		return;
	GHashTableIter layers;
	g_hash_table_iter_init(&layers, set->layers);
	for (void *name; g_hash_table_iter_next(&layers, &name, NULL);)
		g_hash_table_add(names, name);
}

/* Adds to `merged` those layers of `set`, which may be NULL, that have one of the `names`. */
static void merge(GHashTable *merged, const LayerSet *set, GHashTable *names)
{
	if (!set)
		return;
	GHashTableIter layers;
	g_hash_table_iter_init(&layers, set->layers);
	for (void *name, *value; g_hash_table_iter_next(&layers, &name, &value);) {
		const Layer *layer = value;
		if (!g_hash_table_contains(names, name))
			continue;
		Layer *whole = add_layer(merged, name, layer->cost);
		for (guint i = 0; i < layer->areas->len; i++)
			add_area(whole, g_array_index(layer->areas, Area, i));
	}
}

GArray *layer_sets_compare(const GArray *pairs, FileList *files)
{
	const LayerSetPair *all = (LayerSetPair *)pairs->data;
	g_autoptr(GHashTable) names = g_hash_table_new(NULL, NULL);
	for (guint i = 0; i < pairs->len; i++) {
		if (all[i].before == all[i].after)
			continue;
		add_names(names, all[i].before);
		add_names(names, all[i].after);
	}
	/* A folder that has not changed may load one of those files too. */
	g_autoptr(GHashTable) before = layers_new();
	g_autoptr(GHashTable) after = layers_new();
	for (guint i = 0; i < pairs->len; i++) {
		merge(before, all[i].before, names);
		merge(after, all[i].after, names);
	}

	GArray *changes = g_array_new(FALSE, FALSE, sizeof(LayerChange));
	GHashTableIter touched;
	g_hash_table_iter_init(&touched, names);
	for (void *name; g_hash_table_iter_next(&touched, &name, NULL);)
		compare_layer(changes, name, g_hash_table_lookup(before, name),
			      g_hash_table_lookup(after, name), files);
	g_array_sort(changes, largest_first);
	return changes;
}
