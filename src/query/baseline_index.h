/* Finds the lines of a baseline that apply to a path, without trying those of other folders. */
#pragma once

#include "ctxfs/query/baseline.h"

/* The lines of the layers that load on access. */
typedef struct BaselineIndex BaselineIndex;

/* An empty index, for the caller to free. */
BaselineIndex *baseline_index_new(void);
void baseline_index_free(BaselineIndex *index);

/*
 * Adds that `layer` loads for the files in `folder` that match `paths`, or for NULL, for all. The
 * folder ends in a slash, or is "" for the root. It takes over `paths`; the rest must outlive it.
 */
void baseline_index_add(BaselineIndex *index, const BaselineLayer *layer, const char *folder,
			PatternList *paths);

/*
 * Adds to `layers` each that loads for `path`, once. Nothing may be added to the index after this.
 * It is quickest if paths come folder by folder.
 */
void baseline_index_find(BaselineIndex *index, const char *path, GPtrArray *layers);
