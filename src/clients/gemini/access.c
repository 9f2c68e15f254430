#include "access.h"

#include "ctxfs/base/path.h"
#include "launch.h"
#include "layer.h"
#include "refusal.h"
#include "result.h"

/* The innermost working folder that holds `folder`, or NULL. */
static const char *find_start(const Launch *launch, const char *folder)
{
	const char *start = NULL;
	for (guint i = 0; i < launch->working_dirs->len; i++) {
		const char *working_dir = launch->working_dirs->pdata[i];
		if (path_below(working_dir, folder) && (!start || path_below(start, working_dir)))
			start = working_dir;
	}
	return start;
}

/* `loaded` is as in the state, for this access. */
static void load_folder(const Launch *launch, Collector *collector, const char *folder,
			GHashTable *loaded)
{
	const GeminiState *state = gemini_state(launch);
	for (guint i = 0; i < launch->file_names->len; i++) {
		g_autofree char *path = path_resolve(folder, launch->file_names->pdata[i]);
		if (launch->options->project_only && !path_below(launch->options->repository, path))
			continue;
		const SourceFile *found = source_find(collector->source, path);
		const Decision *twin = g_hash_table_lookup(state->loaded, found->path);
		if (!twin)
			twin = g_hash_table_lookup(loaded, found->path);
		Decision *layer =
			gemini_layer_load(collector, state->settings, SCOPE_PROJECT, path, twin);
		if (layer && layer->real && !twin)
			g_hash_table_insert(loaded, (char *)layer->real, layer);
	}
}

void gemini_decide_access(const Launch *launch, Collector *collector, const char *folder,
			  const GPtrArray *folders)
{
	const char *start = find_start(launch, folder);
	g_autoptr(GHashTable) loaded = g_hash_table_new(g_str_hash, g_str_equal);
	for (guint i = 0; start && i < folders->len; i++) {
		const char *below = path_below(start, folders->pdata[i]);
		if (below && *below)
			load_folder(launch, collector, folders->pdata[i], loaded);
	}
}

static const Decision *find_first_layer(const Plan *plan)
{
	guint i = 0;
	while (!decision_is_layer(plan->decisions->pdata[i]))
		i++;
	return plan->decisions->pdata[i];
}

void gemini_find_loss(const Launch *launch, Collector *collector, Access access, ContextKey *key)
{
	Cause refusal = refusal_find(launch, collector, access, key->target);
	if (refusal.text)
		key->loss = (Loss){ find_first_layer(key->plan), .code = DECISION_PATH_REFUSED,
				    .cause = refusal };
	else
		key->loss = result_find_loss(launch, collector->source, key,
					     access.real ? access.real : access.path);
}
