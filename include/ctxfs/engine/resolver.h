/*
 * Path in, context out. A resolver works lazily and remembers what it has worked out, for as long
 * as its source's generation lasts. One thread at a time may use it.
 *
 * A context that it returns is its own, and holds as long as the generation does, which for a
 * source that is not watching is for good. Take a reference to keep one longer.
 */
#pragma once

#include "ctxfs/engine/context.h"

typedef struct Resolver Resolver;

/* `source` and `options` must outlive the resolver, and `options` its contexts as well. */
Resolver *resolver_new(Source *source, const LaunchOptions *options);
void resolver_free(Resolver *resolver);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Resolver, resolver_free)

/* The source that it was made with. */
Source *resolver_source(const Resolver *resolver);

/* What every conversation starts with. */
Context *resolver_launch(Resolver *resolver);

/* The context of the absolute `path`, whatever is or is not there. */
Context *resolver_resolve(Resolver *resolver, const char *path);

/* The same, for a caller that has the type of `path` already, with no link followed. */
Context *resolver_resolve_known(Resolver *resolver, const char *path, SourceType type);
