/* A file that is asked about as a layer. Any file will do. */
#pragma once

#include "ctxfs/engine/resolver.h"

/* It holds for as long as the path that it was found by, and the source. */
typedef struct {
	const char *path;
	const char *real; /* NULL if nothing is there */
	bool any_case;    /* its file system ignores letter case */
} LayerName;

/* Sets `layer` for the absolute `path`. Fails if there is no such file. */
bool layer_name_find(Resolver *resolver, const char *path, LayerName *layer, GError **error);

/* Whether `decision` is about that file, under any of its names. */
bool layer_name_is(const LayerName *layer, const Decision *decision);
