/* The layers of one folder at one commit, kept so that another commit can be compared with it. */
#pragma once

#include "ctxfs/engine/context.h"
#include "ctxfs/source/files.h"

/* It needs nothing of the context that it was made from. */
typedef struct LayerSet LayerSet;

/*
 * The layers that can load in the folder of `context`, whatever their patterns. Only the launch
 * folder's set, which `is_top`, has those of the launch and the rules that are for all folders.
 * `names` outlives the result, which the caller frees.
 */
LayerSet *layer_set_new(const Context *context, bool is_top, GStringChunk *names);
void layer_set_free(LayerSet *set);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LayerSet, layer_set_free)

/* What its layers cost at launch. */
size_t layer_set_launch(const LayerSet *set);

/* What a layer costs at one commit. */
typedef struct {
	size_t tokens; /* 0 if it is no layer there */
	Phase phase;
} LayerCost;

/* How a layer differs between two commits. */
typedef struct {
	const char *file; /* belongs to the `names` of the sets */
	LayerCost before, after;
	size_t gained, lost; /* paths; counted only if it loads on access in both */
} LayerChange;

/* One folder at two commits. Each set may be NULL, and they are the same if nothing has changed. */
typedef struct {
	const LayerSet *before, *after;
} LayerSetPair;

/*
 * A new array of LayerChange: first those that move the launch most, and then the largest. `pairs`
 * has a LayerSetPair for every folder, from the top down. Paths are counted among `files`.
 */
GArray *layer_sets_compare(const GArray *pairs, FileList *files);

/* A new string with the folder below which `layer`, which loads on access, can load. */
char *layer_folder(const LaunchOptions *options, const Decision *layer);
