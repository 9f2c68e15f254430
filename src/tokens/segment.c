#include "segment.h"

#include "ascii.h"
#include "characters.h"
#include "tiling.h"

#include <string.h>

enum {
	CACHE_KEY_BYTES = 14,
	CACHE_BITS = 13,
};

/* The markers that a segment takes. */
typedef enum {
	MARKS_OPEN = 1 << 0,
	MARKS_CLOSE = 1 << 1,
	MARKS_CASE = 1 << 2,
	MARKS_WORD = MARKS_OPEN | MARKS_CLOSE | MARKS_CASE,
} Marks;

typedef struct {
	const char *start, *end;
	Marks marks;
} Segment;

typedef struct {
	/* The segment's bytes, filled up with NUL. */
	Octet head;
	Octet tail : (CACHE_KEY_BYTES - sizeof(Octet)) * CHAR_BIT;
	Octet marks : CHAR_BIT;
	Octet tokens : CHAR_BIT;
} CacheEntry;

struct SegmentCounter {
	CacheEntry cache[1 << CACHE_BITS];
	Vocabulary vocabulary;
};

SegmentCounter *segment_counter_new(Vocabulary vocabulary)
{
	SegmentCounter *counter = g_new0(SegmentCounter, 1);
	counter->vocabulary = vocabulary;
	return counter;
}

static bool is_ascii(const char *at)
{
	return (uint8_t)*at < ASCII_END;
}

static const char *next_character(const char *at)
{
	return G_LIKELY(is_ascii(at)) ? at + 1 : g_utf8_next_char(at);
}

static inline CharacterClass class_at(const char *at)
{
	static const uint8_t ascii_classes[ASCII_END] = {
		['!' ... '/'] = CHARACTER_EDGE,   [':' ... '@'] = CHARACTER_EDGE,
		['A' ... 'Z'] = CHARACTER_LETTER, ['[' ... '`'] = CHARACTER_EDGE,
		['a' ... 'z'] = CHARACTER_LETTER, ['{' ... '~'] = CHARACTER_EDGE,
	};
	return G_LIKELY(is_ascii(at)) ? ascii_classes[(uint8_t)*at]
				      : character_class(g_utf8_get_char(at));
}

static bool is_capital_at(const char *at)
{
	return is_ascii(at) ? *at >= 'A' && *at <= 'Z' : character_is_capital(g_utf8_get_char(at));
}

static Marker case_marker(Segment word, unsigned caps_min_length)
{
	if (!is_capital_at(word.start))
		return MARKER_NONE;
	size_t length = 0, capitals = 0;
	for (const char *at = word.start; at < word.end; at = next_character(at)) {
		length++;
		capitals += is_capital_at(at);
	}
	if (caps_min_length > 0 && length >= caps_min_length && capitals == length)
		return MARKER_CAPS;
	return capitals == 1 ? MARKER_SHIFT : MARKER_NONE;
}

static inline void add_lowered(Tiling *tiling, Segment word)
{
	for (const char *at = word.start; at < word.end; at = next_character(at)) {
		if (is_ascii(at)) {
			tiling_add(tiling, *at | ASCII_LOWER_BIT);
			continue;
		}
		char lower[sizeof(gunichar)];
		int width = g_unichar_to_utf8(character_lower(g_utf8_get_char(at)), lower);
		for (int i = 0; i < width; i++)
			tiling_add(tiling, lower[i]);
	}
}

/* The tokens in `segment` with its markers. */
static size_t tile(const Vocabulary *vocabulary, Segment segment)
{
	size_t ring[TILING_WINDOW];
	Tiling tiling = tiling_start(vocabulary, ring);
	Marker marker = segment.marks & MARKS_CASE
				? case_marker(segment, vocabulary->caps_min_length)
				: MARKER_NONE;
	if (marker != MARKER_NONE)
		tiling_add(&tiling, marker);
	if (segment.marks & MARKS_OPEN)
		tiling_add(&tiling, MARKER_OPEN);
	if (marker != MARKER_NONE)
		add_lowered(&tiling, segment);
	else
		for (const char *at = segment.start; at < segment.end; at++)
			tiling_add(&tiling, *at);
	if (segment.marks & MARKS_CLOSE)
		tiling_add(&tiling, MARKER_CLOSE);
	return tiling.parts;
}

/* Most segments have occurred before, so the latest short ones are remembered. */
static inline size_t count_segment(SegmentCounter *counter, Segment segment)
{
	static const uint8_t mask_source[2 * SEGMENT_PADDING] = { [0 ... SEGMENT_PADDING - 1] =
									  0xFF };
	const uint64_t golden_ratio = 0x9E3779B97F4A7C15;

	size_t length = segment.end - segment.start;
	if (length > CACHE_KEY_BYTES)
		return tile(&counter->vocabulary, segment);

	const uint8_t *mask = &mask_source[SEGMENT_PADDING - length];
	Octet head = octet_load(segment.start) & octet_load(mask);
	Octet tail = octet_load(segment.start + sizeof(Octet)) & octet_load(mask + sizeof(Octet));
	uint64_t hash = (head + tail + ((uint64_t)segment.marks << 32)) * golden_ratio;
	CacheEntry *entry = &counter->cache[hash >> (64 - CACHE_BITS)];
	if (entry->head != head || entry->tail != tail || entry->marks != segment.marks)
		*entry = (CacheEntry){ head, tail, segment.marks,
				       tile(&counter->vocabulary, segment) };
	return entry->tokens;
}

static inline size_t leading_ascii_letters(const char *at)
{
	return octet_leading(octet_within(octet_load(at) | octet_of(ASCII_LOWER_BIT), 'a', 'z'));
}

static inline const char *skip_letters(const char *at)
{
	/* The tail counts only after a full head. A mask does that faster than a branch. */
	size_t head = leading_ascii_letters(at), tail = leading_ascii_letters(at + sizeof(Octet));
	at += head + (tail & -(head / sizeof(Octet)));
	while (class_at(at) == CHARACTER_LETTER)
		at = next_character(at);
	return at;
}

/* Returns the end of the word at `word` if it is one such as the "ll" of "we'll", or else NULL. */
static const char *skip_contraction_ending(const char *word)
{
	static const char endings[][sizeof("ll")] = { "s", "t", "d", "m", "ll", "re", "ve" };
	for (size_t i = 0; i < G_N_ELEMENTS(endings); i++) {
		size_t length = strlen(endings[i]);
		if (memcmp(word, endings[i], length) == 0 &&
		    class_at(word + length) != CHARACTER_LETTER)
			return word + length;
	}
	return NULL;
}

/* Whether the character at `at`, which follows a space, takes MARKER_OPEN like a word. */
static inline bool opens_after_space(const char *at)
{
	return class_at(at) != CHARACTER_PLAIN &&
	       !(*at == '\'' && class_at(at + 1) == CHARACTER_LETTER);
}

static bool is_lone_space(const char *at)
{
	return at[0] == ' ' && at[1] != ' ';
}

/* Reads up to white space or a word. The ending of a contraction stays with its apostrophe. */
static inline Segment read_symbols(const char *start, bool after_space)
{
	Marks marks = after_space && opens_after_space(start) ? MARKS_OPEN : 0;
	CharacterClass last = CHARACTER_PLAIN, class;
	const char *at = start, *ending;
	while (*at && *at != ' ' && *at != '\n' && (class = class_at(at)) != CHARACTER_LETTER) {
		if (*at == '\'' && last != CHARACTER_EDGE &&
		    (ending = skip_contraction_ending(at + 1)))
			return (Segment){ start, ending, marks | MARKS_CLOSE };
		last = class;
		at = next_character(at);
	}
	if (last == CHARACTER_EDGE && is_lone_space(at))
		marks |= MARKS_CLOSE;
	return (Segment){ start, at, marks };
}

static inline Segment read_segment(const char *start, bool after_space)
{
	if (class_at(start) == CHARACTER_LETTER)
		return (Segment){ start, skip_letters(start), MARKS_WORD };
	if (*start != ' ' && *start != '\n')
		return read_symbols(start, after_space);
	const char *end = start + 1;
	while (*end == *start)
		end++;
	return (Segment){ start, end, 0 };
}

size_t segment_counter_count(SegmentCounter *counter, const char *clean)
{
	size_t tokens = 0;
	for (const char *at = clean; *at;) {
		Segment segment = read_segment(at, at > clean && at[-1] == ' ');
		tokens += count_segment(counter, segment);
		at = segment.end;
		/* The markers on both sides stand for a space between them. */
		if ((segment.marks & MARKS_CLOSE) && *at == ' ' && opens_after_space(at + 1))
			at++;
	}
	return tokens;
}
