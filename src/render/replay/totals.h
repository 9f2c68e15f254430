/* The parts that one conversation and a ranking of many have in common. */
#pragma once

#include "ctxfs/render/replay.h"

#define REPLAY_MAX_ROWS 15 /* in one list or table; JSON has the rest */

/* Says how many of `count` items are not shown, if there are more than `most`. */
void totals_append_rest(GString *out, size_t count, size_t most, const char *noun);

/* Appends the section on cost: `layers`, which are LayerCost, beside the counts of `replay`. */
void totals_append_cost(GString *out, Screen screen, const LaunchOptions *options,
			const GArray *layers, const Replay *replay);

/* Appends what `replay` could not see or has assumed, if there is anything. */
void totals_append_unknowns(GString *out, const Replay *replay);
