#include "costs.h"

#include <string.h>

#define CACHE_LIFE_US ((gint64)5 * 60 * G_USEC_PER_SEC) /* the shortest that the API offers */

void usage_add(Usage *sum, Usage more)
{
	sum->input += more.input;
	sum->cache_write += more.cache_write;
	sum->cache_read += more.cache_read;
	sum->output += more.output;
}

/* After a launch or a compaction the layers are always written. Else the usage has to show it. */
static void take_usage(CacheMeter *meter, Usage usage, Replay *replay)
{
	usage_add(&replay->usage, usage);
	bool starts_anew = meter->cause == REWRITE_LAUNCH || meter->cause == REWRITE_COMPACTION;
	size_t not_found = meter->cached - MIN(meter->cached, usage.cache_read);
	size_t tokens = starts_anew ? usage.cache_write : MIN(usage.cache_write, not_found);
	meter->cached = usage.cache_read + usage.cache_write;
	if (tokens == 0)
		return;
	Rewrite *rewrite = &replay->rewrites[meter->cause];
	rewrite->requests++;
	rewrite->tokens += tokens;
	rewrite->layer_tokens += MIN(meter->layer_tokens, tokens);
}

/* Of several causes for one request, the first in RewriteCause counts. */
void cache_meter_take(CacheMeter *meter, const Event *event, const Conversation *conversation,
		      Replay *replay)
{
	if (event->type == EVENT_COMPACTION) {
		meter->next_cause = MIN(meter->next_cause, REWRITE_COMPACTION);
	} else if (event->type == EVENT_MODEL) {
		meter->next_cause = MIN(meter->next_cause, REWRITE_MODEL);
	} else if (event->type == EVENT_USAGE) {
		take_usage(meter, event->usage, replay);
	} else if (event->type == EVENT_REQUEST) {
		bool has_paused = event->time_us - meter->time_us > CACHE_LIFE_US;
		meter->cause = MIN(meter->next_cause, has_paused ? REWRITE_PAUSE : REWRITE_OTHER);
		meter->next_cause = REWRITE_OTHER;
		meter->layer_tokens = conversation->tokens;
		meter->time_us = event->time_us;
	}
}

static int compare_costs(const void *a, const void *b)
{
	const LayerCost *one = a, *other = b;
	if (one->paid != other->paid)
		return one->paid < other->paid ? 1 : -1;
	return strcmp(one->file, other->file);
}

GArray *layer_costs_sorted(GHashTable *by_file)
{
	GArray *costs = g_array_new(FALSE, FALSE, sizeof(LayerCost));
	GHashTableIter each;
	g_hash_table_iter_init(&each, by_file);
	for (void *cost; g_hash_table_iter_next(&each, NULL, &cost);)
		g_array_append_vals(costs, cost, 1);
	g_array_sort(costs, compare_costs);
	return costs;
}

/* A request that carries two copies of a layer pays for both, and counts once. */
static void add_conversation(GHashTable *by_file, const Conversation *conversation)
{
	/* LayerCost -> the last step that is counted in its `requests` */
	g_autoptr(GHashTable) counted = g_hash_table_new(NULL, NULL);
	for (guint i = 0; i < conversation->stays->len; i++) {
		const Stay *stay = &g_array_index(conversation->stays, Stay, i);
		LayerCost *cost = g_hash_table_lookup(by_file, stay->file);
		if (!cost) {
			cost = g_new(LayerCost, 1);
			*cost = (LayerCost){ stay->file, stay->loads, .conversations = 1 };
			g_hash_table_insert(by_file, (char *)stay->file, cost);
		}
		guint requests = conversation_requests_of(conversation, stay);
		guint before = GPOINTER_TO_UINT(g_hash_table_lookup(counted, cost));
		guint last = MAX(before, stay->first + requests - 1);
		cost->tokens = stay->tokens;
		cost->paid += stay->tokens * requests;
		cost->requests += MIN(requests, last - before);
		g_hash_table_insert(counted, cost, GUINT_TO_POINTER(last));
	}
}

GArray *layer_costs_of(const GArray *agents)
{
	g_autoptr(GHashTable) by_file =
		g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
	for (guint i = 0; i < agents->len; i++)
		add_conversation(by_file, g_array_index(agents, AgentReplay, i).conversation);
	return layer_costs_sorted(by_file);
}
