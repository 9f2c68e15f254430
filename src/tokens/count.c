/*
 * Counts tokens in three steps: clean.c normalises the text, segment.c cuts it up and marks where
 * words start and end, and tiling.h covers the marked bytes with the fewest pieces.
 */
#include "ctxfs/tokens/tokens.h"

#include "clean.h"
#include "segment.h"

#include <string.h>

/* Text is cleaned about this much at a time, so that the copy stays in the processor's cache. */
enum {
	BLOCK_BYTES = 8192
};

/* Counts add up across the start of a line, unless cleaning leaves that line empty. */
static Span first_block(const char *start, const char *end)
{
	const char *at = start + MIN(BLOCK_BYTES, end - start);
	while ((at = memchr(at, '\n', end - at)) && ++at < end)
		if (g_ascii_isprint(*at))
			return (Span){ start, at - start };
	return (Span){ start, end - start };
}

/* A thread keeps its counters, since the next text will have many of the same words. */
static SegmentCounter *counter_for(TokenFamily family, Vocabulary vocabulary)
{
	static GPrivate counters[] = {
		[TOKENS_V4_7] = G_PRIVATE_INIT(g_free), [TOKENS_V3] = G_PRIVATE_INIT(g_free)
	};
	if (!g_private_get(&counters[family]))
		g_private_set(&counters[family], segment_counter_new(vocabulary));
	return g_private_get(&counters[family]);
}

size_t tokens_count(TokenFamily family, const char *text, size_t length)
{
	static const char padding[SEGMENT_PADDING];

	Vocabulary vocabulary = family == TOKENS_V3 ? vocabulary_v3() : vocabulary_v4_7();
	SegmentCounter *counter = counter_for(family, vocabulary);
	g_autoptr(GString) clean = g_string_sized_new(MIN(length, BLOCK_BYTES) + sizeof(padding));
	size_t tokens = 0;
	for (size_t done = 0; done < length;) {
		Span block = first_block(text + done, text + length);
		clean_append(g_string_truncate(clean, 0), block, vocabulary.folds_quotes);
		g_string_append_len(clean, padding, sizeof(padding));
		tokens += segment_counter_count(counter, clean->str);
		done += block.length;
	}
	return tokens;
}
