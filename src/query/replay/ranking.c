#include "ctxfs/query/replay_ranking.h"

#include "costs.h"
#include "ctxfs/base/path.h"

Ranking *ranking_new(const LaunchOptions *options)
{
	Ranking *ranking = g_new0(Ranking, 1);
	ranking->options = options;
	ranking->by_file = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
	ranking->never_loaded = g_ptr_array_new_with_free_func(g_free);
	return ranking;
}

void ranking_free(Ranking *ranking)
{
	g_hash_table_unref(ranking->by_file);
	g_clear_pointer(&ranking->layers, g_array_unref);
	g_ptr_array_unref(ranking->never_loaded);
	g_free(ranking);
}

static LayerCost *cost_of(Ranking *ranking, const Replay *replay, const char *file)
{
	const char *inside = path_below(replay->options->repository, file);
	g_autofree char *name =
		inside ? path_join(ranking->options->repository, inside) : g_strdup(file);
	LayerCost *cost = g_hash_table_lookup(ranking->by_file, name);
	if (!cost) {
		cost = g_new0(LayerCost, 1);
		cost->file = name;
		g_hash_table_insert(ranking->by_file, g_steal_pointer(&name), cost);
	}
	return cost;
}

static void add_counts(Replay *sum, const Replay *replay)
{
	usage_add(&sum->usage, replay->usage);
	for (size_t i = 0; i < REWRITE_CAUSE_COUNT; i++) {
		sum->rewrites[i].requests += replay->rewrites[i].requests;
		sum->rewrites[i].tokens += replay->rewrites[i].tokens;
		sum->rewrites[i].layer_tokens += replay->rewrites[i].layer_tokens;
	}
	sum->requests += replay->requests;
	sum->miss_count += replay->miss_count;
	sum->disagreement_count += replay->disagreement_count;
	sum->commands += replay->commands;
	sum->unread_commands += replay->unread_commands;
	sum->left_out += replay->left_out;
	sum->facts.skipped += replay->facts.skipped;
	sum->facts.unknown += replay->facts.unknown;
	sum->gone_folder = sum->gone_folder ? sum->gone_folder : replay->gone_folder;
	sum->assumes_launch |= replay->assumes_launch;
}

void ranking_add(Ranking *ranking, const Replay *replay)
{
	ranking->conversations++;
	add_counts(&ranking->sum, replay);
	g_autoptr(GHashTable) counted = g_hash_table_new(NULL, NULL);
	for (guint i = 0; i < replay->layers->len; i++) {
		const LayerCost *one = &g_array_index(replay->layers, LayerCost, i);
		LayerCost *all = cost_of(ranking, replay, one->file);
		if (!all->conversations) {
			all->loads = one->loads;
			all->tokens = one->tokens;
		}
		all->conversations += g_hash_table_add(counted, all);
		all->requests += one->requests;
		all->paid += one->paid;
	}
	for (guint i = 0; i < replay->misses->len; i++)
		cost_of(ranking, replay, g_array_index(replay->misses, Miss, i).layer)->misses++;
}

bool ranking_finish(Ranking *ranking, const Survey *survey, GError **error)
{
	ranking->layers = layer_costs_sorted(ranking->by_file);
	g_autoptr(Inventory) inventory = inventory_new(survey->resolver);
	if (!survey_run(survey, inventory_add, inventory, error))
		return false;

	g_autoptr(GHashTable) told = g_hash_table_new(g_str_hash, g_str_equal);
	for (guint i = 0; i < inventory->decisions->len; i++) {
		const Decision *layer = inventory->decisions->pdata[i];
		const LayerCost *cost = g_hash_table_lookup(ranking->by_file, layer->file);
		if (decision_is_layer(layer) && !(cost && cost->conversations) &&
		    g_hash_table_add(told, (char *)layer->file))
			g_ptr_array_add(ranking->never_loaded, g_strdup(layer->file));
	}
	paths_sort(ranking->never_loaded);
	return true;
}
