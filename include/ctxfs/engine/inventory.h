/* Every distinct context and decision of a set of paths, for questions about them all. */
#pragma once

#include "ctxfs/engine/resolver.h"

/* What it lists belongs to the resolver. */
typedef struct {
	const Context *launch;
	GPtrArray *contexts;
	GPtrArray *decisions; /* those of the launch first; one that plans repeat stands once */
	GHashTable *seen;     /* contexts and plans */
	GHashTable *distinct; /* the same decisions, as a set */
} Inventory;

/* An inventory that has the launch and the launch folder so far. The caller frees it. */
Inventory *inventory_new(Resolver *resolver);
void inventory_free(Inventory *inventory);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Inventory, inventory_free)

/* Adds `context`. It has the form of a survey's visitor, and does not use `path`. */
void inventory_add(const char *path, const Context *context, void *inventory);
