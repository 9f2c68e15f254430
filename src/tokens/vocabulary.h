/*
 * A family's pieces, as an Aho-Corasick automaton in a double array. make_tables.py writes the
 * tables at build time. They hold indices and no pointers, so nothing is relocated or set up.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
	PIECE_MAX_BYTES = 128,
	STATE_INDEX_BITS = 18,
	LENGTHS_INDEX_BITS = 20,
	LENGTHS_PER_GROUP = 4,
};

/* Bytes that pieces hold besides text. Cleaning removes them from text, so none can be forged. */
typedef enum {
	MARKER_NONE = 0,
	MARKER_OPEN = 1,  /* a word starts */
	MARKER_CLOSE = 2, /* a word ends */
	MARKER_SHIFT = 4, /* the word had a capital first letter */
	MARKER_CAPS = 5,  /* the word was all capitals */
} Marker;

/* A prefix of a piece. State 0 is the empty one, and every byte but NUL leads on from it. */
typedef struct {
	/* Its last byte, or 0 in an unused slot. */
	uint64_t label : 8;
	/* A byte leads to the state at `base + byte`, if that has the byte as its label. */
	uint64_t base : STATE_INDEX_BITS;
	/* The state of a shorter suffix, to try when the byte leads nowhere. */
	uint64_t fallback : STATE_INDEX_BITS;
	/* Where the lengths of the pieces that it ends with start, in Vocabulary.lengths. */
	uint64_t lengths : LENGTHS_INDEX_BITS;
} State;

/* The tables and options of one family. */
typedef struct {
	const State *states;
	/* Lists that end in 0, each filled up with repeats to one or more whole groups. */
	const uint8_t *lengths;
	/* The fewest characters in a word that takes MARKER_CAPS, or 0 if none does. */
	unsigned caps_min_length;
	/* Whether curly quotes count as straight ones. */
	bool folds_quotes;
} Vocabulary;

/* The vocabulary of TOKENS_V4_7. Its tables are static. */
Vocabulary vocabulary_v4_7(void);

/* The vocabulary of TOKENS_V3. Its tables are static. */
Vocabulary vocabulary_v3(void);
