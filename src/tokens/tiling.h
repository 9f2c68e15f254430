/*
 * The fewest parts that cover some bytes, where a part is a piece or any single byte. Taking the
 * longest piece each time would not find that. Inline, because it runs for every byte.
 */
#pragma once

#include "vocabulary.h"

#include <glib.h>

/* A power of two that reaches back past the longest piece. */
enum {
	TILING_WINDOW = 2 * PIECE_MAX_BYTES
};

/* The best cover of the bytes that have been added so far. */
typedef struct {
	const Vocabulary *vocabulary;
	State state;
	size_t length;
	/* The fewest parts for the bytes so far. */
	size_t parts;
	/* A ring of TILING_WINDOW: what `parts` was at each of the latest lengths. */
	size_t *earlier;
} Tiling;

/* An empty tiling, which uses `ring` as its scratch space. */
static inline Tiling tiling_start(const Vocabulary *vocabulary, size_t ring[static TILING_WINDOW])
{
	return (Tiling){ .vocabulary = vocabulary,
			 .state = vocabulary->states[0],
			 .earlier = ring };
}

/* Appends `byte`, which is not NUL. */
static inline void tiling_add(Tiling *tiling, uint8_t byte)
{
	const State *states = tiling->vocabulary->states;
	State state = tiling->state;
	while (states[state.base + byte].label != byte)
		state = states[state.fallback];
	tiling->state = states[state.base + byte];
	tiling->earlier[tiling->length++ % TILING_WINDOW] = tiling->parts;

	/* One group nearly always holds them all, so this loop's branch is predictable. */
	const uint8_t *lengths = &tiling->vocabulary->lengths[tiling->state.lengths];
	size_t fewest = tiling->parts;
	do {
#pragma GCC unroll 4
		for (int i = 0; i < LENGTHS_PER_GROUP; i++) {
			size_t before =
				tiling->earlier[(tiling->length - lengths[i]) % TILING_WINDOW];
			fewest = MIN(fewest, before);
		}
		lengths += LENGTHS_PER_GROUP;
	} while (*lengths);
	tiling->parts = fewest + 1;
}
