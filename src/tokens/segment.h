/*
 * Clean text falls into segments that no piece reaches across: words, runs of spaces, runs of line
 * feeds, and runs of everything else. Their costs add up, and equal segments cost the same.
 */
#pragma once

#include "ctxfs/base/text.h"
#include "vocabulary.h"

/* The number of NUL bytes that must follow the text, so that it can be read ahead. */
enum {
	SEGMENT_PADDING = 16
};

/* What segments have cost so far. For one thread. */
typedef struct SegmentCounter SegmentCounter;

/* A counter, which the caller frees. `expected_bytes`, the text to come, only sizes its cache. */
SegmentCounter *segment_counter_new(Vocabulary vocabulary, size_t expected_bytes);

/* Frees `counter` with its cache. */
void segment_counter_free(SegmentCounter *counter);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SegmentCounter, segment_counter_free)

/* The tokens in `clean`, which is the result of clean_append() followed by the padding. */
size_t segment_counter_count(SegmentCounter *counter, const char *clean);
