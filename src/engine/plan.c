#include "ctxfs/engine/context.h"

Plan *plan_new(GPtrArray *decisions)
{
	Plan *plan = g_rc_box_new(Plan);
	plan->decisions = decisions;
	plan->folders = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	plan->by_file = g_hash_table_new(g_str_hash, g_str_equal);
	for (guint i = 0; i < decisions->len; i++) {
		Decision *decision = decisions->pdata[i];
		if (!decision_is_layer(decision))
			continue;
		g_hash_table_insert(plan->by_file, (char *)decision->file, decision);
		g_hash_table_add(plan->folders, g_path_get_dirname(decision->file));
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
	g_hash_table_unref(plan->by_file);
	g_hash_table_unref(plan->folders);
	g_ptr_array_unref(plan->decisions);
}

void plan_unref(Plan *plan)
{
	g_rc_box_release_full(plan, plan_clear);
}
