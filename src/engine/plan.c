#include "ctxfs/engine/plan.h"

#include "ctxfs/base/path.h"

#include <string.h>

#define FIRST_LENT_PLACE (1U << 30) /* past any number of decisions that can come before them */

/* `last_folder` is that of the layer before, which is most often the same. */
static void index_layer(Plan *plan, Decision *layer, const char **last_folder)
{
	g_hash_table_insert(plan->by_file, (char *)layer->file, layer);
	const char *name = *last_folder ? path_below(*last_folder, layer->file) : NULL;
	if (name && *name && !strchr(name, '/'))
		return;
	char *folder = g_path_get_dirname(layer->file);
	g_hash_table_add(plan->folders, folder);
	*last_folder = folder;
}

Plan *plan_new(GPtrArray *decisions)
{
	Plan *plan = g_rc_box_new(Plan);
	*plan = (Plan){
		.decisions = decisions,
		.notable = g_ptr_array_new(),
		.listings = g_hash_table_new_full(g_bytes_hash, g_bytes_equal,
						  (GDestroyNotify)g_bytes_unref,
						  (GDestroyNotify)g_array_unref),
		.by_file = g_hash_table_new(g_str_hash, g_str_equal),
		.folders = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
	};
	const char *last_folder = NULL;
	for (guint i = 0, place = 0; i < decisions->len; i++) {
		Decision *decision = decisions->pdata[i];
		if (!decision->lender)
			decision->place = place;
		place = decision->place + 1;
		if (!decision->base && decision_is_notable(decision))
			g_ptr_array_add(plan->notable, decision);
		if (decision->lender && !plan->lender)
			plan->lender = plan_ref(decision->lender);
		if (!decision->lender && decision_is_layer(decision))
			index_layer(plan, decision, &last_folder);
	}
	return plan;
}

Plan *plan_new_lender(GPtrArray *decisions)
{
	Plan *plan = plan_new(decisions);
	for (guint i = 0; i < decisions->len; i++) {
		Decision *decision = decisions->pdata[i];
		decision->lender = plan;
		decision->place += FIRST_LENT_PLACE;
	}
	return plan;
}

Plan *plan_ref(Plan *plan)
{
	return g_rc_box_acquire(plan);
}

static void plan_clear(void *data)
{
	Plan *plan = data;
	g_hash_table_unref(plan->listings);
	g_hash_table_unref(plan->by_file);
	g_hash_table_unref(plan->folders);
	g_ptr_array_unref(plan->notable);
	/* A plan that borrows nothing owns all its decisions, also those that it has lent. */
	for (guint i = 0; !plan->lender && i < plan->decisions->len; i++)
		((Decision *)plan->decisions->pdata[i])->lender = NULL;
	g_ptr_array_unref(plan->decisions);
	g_clear_pointer(&plan->lender, plan_unref);
}

void plan_unref(Plan *plan)
{
	g_rc_box_release_full(plan, plan_clear);
}

const Decision *plan_find_layer(const Plan *plan, const char *file)
{
	const Decision *layer = g_hash_table_lookup(plan->by_file, file);
	if (!layer && plan->lender)
		layer = g_hash_table_lookup(plan->lender->by_file, file);
	/* What is lent may have been switched off since. */
	return layer && decision_is_layer(layer) ? layer : NULL;
}

bool plan_may_have_layer_in(const Plan *plan, const char *folder)
{
	bool has = folder ? g_hash_table_contains(plan->folders, folder)
			  : g_hash_table_size(plan->folders) > 0;
	return has || (plan->lender && plan_may_have_layer_in(plan->lender, folder));
}
