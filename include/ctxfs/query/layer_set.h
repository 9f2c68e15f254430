/* All layers of one state of a repository, kept so that a later state can be compared with it. */
#pragma once

#include "ctxfs/engine/context.h"
#include "ctxfs/source/files.h"

/* It needs nothing of the contexts that it was made from. */
typedef struct LayerSet LayerSet;

/* A set with the layers of the context `launch`. `names` outlives it. The caller frees it. */
LayerSet *layer_set_new(const Context *launch, GStringChunk *names);
void layer_set_free(LayerSet *set);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LayerSet, layer_set_free)

/* Adds the layers that can load in the folder of `context`, whatever their patterns. */
void layer_set_add_folder(LayerSet *set, const Context *context);

/* What its layers cost at launch. */
size_t layer_set_launch(const LayerSet *set);

/* What a layer costs in one state. */
typedef struct {
	size_t tokens; /* 0 if it is no layer there */
	Phase phase;
} LayerCost;

/* How a layer differs between two sets. */
typedef struct {
	const char *file; /* belongs to the `names` of the sets */
	LayerCost before, after;
	size_t gained, lost; /* paths; counted only if it loads on access in both */
} LayerChange;

/*
 * A new array of LayerChange: first those that move the launch most, and then the largest. Paths
 * are counted among `files`.
 */
GArray *layer_set_compare(const LayerSet *before, const LayerSet *after, FileList *files);

/* A new string with the folder below which `layer`, which loads on access, can load. */
char *layer_folder(const LaunchOptions *options, const Decision *layer);

/* Whether two lists, each of which may be NULL, have the same patterns in the same order. */
bool layer_patterns_equal(const PatternList *one, const PatternList *other);
