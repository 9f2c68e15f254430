#pragma once

#include "ctxfs/engine/resolver.h"

/* Every distinct context and decision that a survey comes across. */
typedef struct {
	const Context *launch;
	GPtrArray *contexts;
	GPtrArray *decisions; /* those of the launch first; one that plans repeat stands once */
	GHashTable *seen;     /* contexts and plans */
	GHashTable *kinds;    /* what tells decisions apart */
} Inventory;

Inventory *inventory_new(Resolver *resolver);
void inventory_free(Inventory *inventory);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Inventory, inventory_free)

/* A SurveyVisitor. */
void inventory_add(const char *path, const Context *context, void *inventory);
