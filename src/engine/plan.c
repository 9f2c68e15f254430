#include "ctxfs/engine/context.h"

#include "ctxfs/base/path.h"

#include <string.h>

Plan *plan_new(GPtrArray *decisions)
{
	Plan *plan = g_rc_box_new(Plan);
	plan->decisions = decisions;
	plan->notable = g_ptr_array_new();
	plan->folders = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	plan->by_file = g_hash_table_new(g_str_hash, g_str_equal);
	plan->listings =
		g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref,
				      (GDestroyNotify)g_array_unref);
	const char *last_folder = NULL;
	for (guint i = 0; i < decisions->len; i++) {
		Decision *decision = decisions->pdata[i];
		decision->place = i;
		if (!decision->base && decision_is_notable(decision))
			g_ptr_array_add(plan->notable, decision);
		if (!decision_is_layer(decision))
			continue;
		g_hash_table_insert(plan->by_file, (char *)decision->file, decision);
		const char *name = last_folder ? path_below(last_folder, decision->file) : NULL;
		if (name && *name && !strchr(name, '/'))
			continue;
		char *folder = g_path_get_dirname(decision->file);
		g_hash_table_add(plan->folders, folder);
		last_folder = folder;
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
	g_ptr_array_unref(plan->decisions);
}

void plan_unref(Plan *plan)
{
	g_rc_box_release_full(plan, plan_clear);
}
