#include "ctxfs/engine/inventory.h"

/* The strings of one launch are interned, so their addresses tell them apart. */
static guint decision_hash(const void *data)
{
	return g_direct_hash(((const Decision *)data)->spelled);
}

static gboolean decision_equal(const void *a, const void *b)
{
	const Decision *one = a;
	const Decision *other = b;
	return one->spelled == other->spelled && one->code == other->code &&
	       one->phase == other->phase && one->kind == other->kind && one->base == other->base &&
	       one->mention == other->mention && one->cause.text == other->cause.text &&
	       decision_origin(one)->spelled == decision_origin(other)->spelled;
}

static void add_decisions(Inventory *inventory, const GPtrArray *decisions)
{
	for (guint i = 0; i < decisions->len; i++)
		if (g_hash_table_add(inventory->distinct, decisions->pdata[i]))
			g_ptr_array_add(inventory->decisions, decisions->pdata[i]);
}

Inventory *inventory_new(Resolver *resolver)
{
	Inventory *inventory = g_new(Inventory, 1);
	inventory->launch = resolver_launch(resolver);
	inventory->contexts = g_ptr_array_new();
	inventory->decisions = g_ptr_array_new();
	inventory->seen = g_hash_table_new(NULL, NULL);
	inventory->distinct = g_hash_table_new(decision_hash, decision_equal);
	add_decisions(inventory, inventory->launch->launch->decisions);
	add_decisions(inventory, inventory->launch->key.plan->decisions);
	inventory_add(NULL,
		      resolver_resolve(resolver, inventory->launch->launch->options->launch_dir),
		      inventory);
	return inventory;
}

void inventory_free(Inventory *inventory)
{
	g_ptr_array_unref(inventory->contexts);
	g_ptr_array_unref(inventory->decisions);
	g_hash_table_unref(inventory->seen);
	g_hash_table_unref(inventory->distinct);
	g_free(inventory);
}

void inventory_add(G_GNUC_UNUSED const char *path, const Context *context, void *data)
{
	Inventory *inventory = data;
	if (!g_hash_table_add(inventory->seen, (void *)context))
		return;
	g_ptr_array_add(inventory->contexts, (void *)context);
	if (g_hash_table_add(inventory->seen, context->key.plan))
		add_decisions(inventory, context->key.plan->decisions);
}
