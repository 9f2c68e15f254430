/* Paths with the same context and the same entry of the baseline are compared once, together. */
#include "ctxfs/query/drift.h"

#include "ctxfs/base/path.h"

#include <string.h>

typedef struct {
	DriftPath example;
	size_t files;
} Cohort;

/* One file, under the name that the baseline would have for it. */
typedef struct {
	const BaselineLayer *recorded; /* NULL if it is new */
	const Cohort *had, *has;       /* the last that had it in the baseline, and that has it */
	LayerDrift *growth, *loss;
	bool is_gone;
} Layer;

struct Drift {
	const Survey *survey;
	Baseline *baseline;
	GHashTable *cohorts; /* a set */
	Cohort *last;
	GHashTable *layers;    /* name -> Layer */
	GHashTable *by_string; /* the same by a string's address, for strings that last */
	GHashTable *old_rules; /* the set of GuardRule that kept layers out in the baseline too */
	GPtrArray *found;      /* owns every LayerDrift */
};

static guint cohort_hash(const void *data)
{
	const DriftPath *path = data;
	return g_direct_hash(path->context) * 31 + g_direct_hash(path->entry) + path->is_over;
}

static gboolean cohort_equal(const void *a, const void *b)
{
	const DriftPath *one = a;
	const DriftPath *other = b;
	return one->context == other->context && one->entry == other->entry &&
	       one->is_over == other->is_over;
}

static void layer_drift_free(void *data)
{
	LayerDrift *found = data;
	g_hash_table_unref(found->groups);
	g_free(found->file);
	g_free(found);
}

Drift *drift_new(const Survey *survey, Baseline *baseline)
{
	Drift *drift = g_new(Drift, 1);
	*drift = (Drift){
		.survey = survey,
		.baseline = baseline,
		.cohorts = g_hash_table_new_full(cohort_hash, cohort_equal, g_free, NULL),
		.layers = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free),
		.by_string = g_hash_table_new(NULL, NULL),
		.old_rules = g_hash_table_new(NULL, NULL),
		.found = g_ptr_array_new_with_free_func(layer_drift_free),
	};
	return drift;
}

void drift_free(Drift *drift)
{
	g_hash_table_unref(drift->cohorts);
	g_hash_table_unref(drift->layers);
	g_hash_table_unref(drift->by_string);
	g_hash_table_unref(drift->old_rules);
	g_ptr_array_unref(drift->found);
	g_free(drift);
}

void drift_add(Drift *drift, DriftPath path)
{
	Cohort *cohort = drift->last && cohort_equal(drift->last, &path)
				 ? drift->last
				 : g_hash_table_lookup(drift->cohorts, &path);
	if (!cohort) {
		cohort = g_memdup2(&(Cohort){ path, 0 }, sizeof(Cohort));
		g_hash_table_add(drift->cohorts, cohort);
		if (path.entry->tokens < path.entry->sum && path.context->key.read.rule)
			g_hash_table_add(drift->old_rules, (void *)path.context->key.read.rule);
	}
	if (is_better_example(path.path, cohort->example.path))
		cohort->example = path;
	cohort->files++;
	drift->last = cohort;
}

/* `file` is a name of the baseline's, or one of a decision's. */
static Layer *layer_named(Drift *drift, const char *file)
{
	Layer *layer = g_hash_table_lookup(drift->by_string, file);
	if (layer)
		return layer;
	const char *name = display_relative(drift->survey->options, file);
	layer = g_hash_table_lookup(drift->layers, name);
	if (!layer) {
		layer = g_new0(Layer, 1);
		layer->recorded = baseline_layer(drift->baseline, name);
		g_hash_table_insert(drift->layers, (char *)name, layer);
	}
	g_hash_table_insert(drift->by_string, (char *)file, layer);
	return layer;
}

static LayerDrift *add_found(Drift *drift, const char *file, LayerDrift found)
{
	found.file = path_resolve(drift->survey->options->repository, file);
	found.groups = g_hash_table_new(NULL, NULL);
	LayerDrift *kept = g_memdup2(&found, sizeof(found));
	g_ptr_array_add(drift->found, kept);
	return kept;
}

static void count_cohort(LayerDrift *found, const Cohort *cohort)
{
	found->files += cohort->files;
	if (is_better_example(cohort->example.path, found->example))
		found->example = cohort->example.path;
	g_hash_table_add(found->groups, cohort->example.group);
}

static DriftKind kind_of_growth(const Layer *layer, const Decision *today, const Cohort *cohort)
{
	if (!layer->recorded)
		return DRIFT_NEW;
	if (layer->recorded->phase == PHASE_ACCESS && today->phase == PHASE_LAUNCH)
		return DRIFT_AT_LAUNCH;
	return layer->had == cohort ? DRIFT_LARGER : DRIFT_WIDER;
}

static void find_growth(Drift *drift, const Cohort *cohort, const Decision *today)
{
	Layer *layer = layer_named(drift, today->file);
	size_t before = layer->recorded ? layer->recorded->tokens : 0;
	size_t after = context_tokens_of(cohort->example.context, today);
	if (layer->had == cohort && after <= before)
		return;
	DriftKind kind = kind_of_growth(layer, today, cohort);
	if (!layer->growth)
		layer->growth =
			add_found(drift, today->file,
				  (LayerDrift){ .kind = kind, .before = before, .after = after });
	layer->growth->kind = MIN(layer->growth->kind, kind);
	count_cohort(layer->growth, cohort);
}

/* A file that has no text left has been removed in all but name. */
static bool still_exists(const Drift *drift, const char *name)
{
	Source *source = resolver_source(drift->survey->resolver);
	g_autofree char *path = path_resolve(drift->survey->options->repository, name);
	const SourceFile *file = source_find(source, path);
	if (file->type != SOURCE_FILE)
		return false;
	const Document *document = document_load(source, file, true, NULL);
	return !document || document->problem || document->content;
}

static void note_loss(Drift *drift, const Cohort *cohort, const BaselineLayer *recorded)
{
	Layer *layer = layer_named(drift, recorded->file);
	layer->is_gone = layer->is_gone || (!layer->loss && !still_exists(drift, recorded->file));
	if (layer->is_gone)
		return;
	if (!layer->loss)
		layer->loss =
			add_found(drift, recorded->file,
				  (LayerDrift){ .kind = DRIFT_LOST, .before = recorded->tokens });
	count_cohort(layer->loss, cohort);
}

static bool lacks(Drift *drift, const Cohort *cohort, const BaselineLayer *recorded)
{
	const Decision *self = cohort->example.context->key.self;
	const Layer *layer = layer_named(drift, recorded->file);
	return layer->has != cohort && !(self && layer == layer_named(drift, self->file));
}

/*
 * The baseline says of some paths only that they cost less than their layers' sum, as when they may
 * not be read. Such a path has lost nothing unless it lacks more than that. Nor has a new path that
 * the same rule denies, or a link that leads outside.
 */
static bool never_had_more(Drift *drift, const Cohort *cohort)
{
	const BaselineEntry *entry = cohort->example.entry;
	const ContextKey *key = &cohort->example.context->key;
	if (entry->tokens >= entry->sum)
		return key->outside || g_hash_table_contains(drift->old_rules, key->read.rule);
	size_t lacking = 0;
	for (guint i = 0; i < entry->layers->len; i++) {
		const BaselineLayer *recorded = entry->layers->pdata[i];
		lacking += lacks(drift, cohort, recorded) ? recorded->tokens : 0;
	}
	return lacking <= entry->sum - entry->tokens;
}

static void find_losses(Drift *drift, const Cohort *cohort, const GPtrArray *recorded)
{
	for (guint i = 0; i < recorded->len; i++)
		if (lacks(drift, cohort, recorded->pdata[i]))
			note_loss(drift, cohort, recorded->pdata[i]);
}

static void mark_had(Drift *drift, const Cohort *cohort, const GPtrArray *recorded)
{
	for (guint i = 0; i < recorded->len; i++)
		layer_named(drift, ((const BaselineLayer *)recorded->pdata[i])->file)->had = cohort;
}

static void compare(Drift *drift, const Cohort *cohort)
{
	const Context *context = cohort->example.context;
	const BaselineEntry *entry = cohort->example.entry;
	for (guint i = 0; i < context->layers->len; i++) {
		const Decision *today = context_layer(context, i);
		layer_named(drift, today->file)->has = cohort;
		if (today->real && today->real != today->file) /* it may have had that name */
			layer_named(drift, today->real)->has = cohort;
	}
	find_losses(drift, cohort, baseline_launch(drift->baseline));
	if (!never_had_more(drift, cohort))
		find_losses(drift, cohort, entry->layers);
	if (!cohort->example.is_over)
		return;

	mark_had(drift, cohort, baseline_launch(drift->baseline));
	if (entry->tokens >= entry->sum)
		mark_had(drift, cohort, entry->layers);
	for (guint i = 0; i < context->layers->len; i++)
		find_growth(drift, cohort, context_layer(context, i));
}

static size_t weight_of(const LayerDrift *found)
{
	if (found->kind == DRIFT_LOST)
		return found->files;
	return found->after - (found->kind == DRIFT_LARGER ? found->before : 0);
}

static int heaviest_first(const void *a, const void *b)
{
	const LayerDrift *one = *(LayerDrift *const *)a;
	const LayerDrift *other = *(LayerDrift *const *)b;
	if (weight_of(one) != weight_of(other))
		return weight_of(one) > weight_of(other) ? -1 : 1;
	return strcmp(one->file, other->file);
}

void drift_finish(Drift *drift, GPtrArray *grown, GPtrArray *lost)
{
	GHashTableIter cohorts;
	g_hash_table_iter_init(&cohorts, drift->cohorts);
	for (void *cohort; g_hash_table_iter_next(&cohorts, &cohort, NULL);)
		compare(drift, cohort);
	for (guint i = 0; i < drift->found->len; i++) {
		LayerDrift *found = drift->found->pdata[i];
		g_ptr_array_add(found->kind == DRIFT_LOST ? lost : grown, found);
	}
	g_ptr_array_sort(grown, heaviest_first);
	g_ptr_array_sort(lost, heaviest_first);
}
