/* What a conversation paid: the API's usage, writes to the cache, and each layer's part. */
#pragma once

#include "ctxfs/query/replay.h"

/* Follows the cache of one agent. Starts as zeroes. */
typedef struct {
	RewriteCause next_cause; /* the cause, if the next request has to write the cache again */
	RewriteCause cause;      /* the same for the last request */
	size_t layer_tokens;     /* in the last request */
	size_t cached;           /* what the request before that left in the cache */
	gint64 time_us;          /* of the last request */
} CacheMeter;

/* Adds to the usage and rewrites of `replay`. `conversation` must have taken `event` already. */
void cache_meter_take(CacheMeter *meter, const Event *event, const Conversation *conversation,
		      Replay *replay);

/* A new array with the LayerCost of each layer that one of `agents` has held, sorted. */
GArray *layer_costs_of(const GArray *agents);

/* A new array with the values of `by_file`, which are LayerCost: the highest `paid` first. */
GArray *layer_costs_sorted(GHashTable *by_file);
