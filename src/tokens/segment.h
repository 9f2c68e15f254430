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

/* A counter, which the caller frees with g_free(). */
SegmentCounter *segment_counter_new(Vocabulary vocabulary);

/* The tokens in `clean`, which is the result of clean_append() followed by the padding. */
size_t segment_counter_count(SegmentCounter *counter, const char *clean);
