#include "clean.h"

#include "ascii.h"
#include "characters.h"

#include <utf8proc.h>

enum {
	/* NFC is quadratic in a run of marks, so a longer run is normalised this many at a time. */
	CLUSTER_MAX_MARKS = 32,
	/* A Hangul syllable can take a vowel and a final consonant. */
	CLUSTER_MAX_JAMO = 2,
	DECOMPOSITION_MAX_LENGTH = 4,
	CLUSTER_MAX_LENGTH = (1 + CLUSTER_MAX_JAMO + CLUSTER_MAX_MARKS) * DECOMPOSITION_MAX_LENGTH,
};

enum {
	THAI_NIKHAHIT = 0x0E4D,
	THAI_SARA_AA = 0x0E32,
	THAI_SARA_AM = 0x0E33,
	REPLACEMENT_CHARACTER = 0xFFFD,
};

typedef struct {
	GString *clean;
	bool fold_quotes;
	/* The length of `clean` when it last ended in the Thai sign nikhahit, or 0. */
	size_t nikhahit_end;
} Cleaner;

static bool is_kept_ascii(gunichar c)
{
	return (c >= ' ' && c <= '~') || c == '\n' || c == '\t';
}

static bool is_control(gunichar c)
{
	return c != 0 && c <= 0x9F && !is_kept_ascii(c);
}

static bool is_private_use(gunichar c)
{
	return c >= 0xE000 && c <= 0xF8FF;
}

static bool is_joining_jamo(gunichar c)
{
	return (c >= 0x1161 && c <= 0x1175) || (c >= 0x11A8 && c <= 0x11C2);
}

static gunichar fold(gunichar c, bool fold_quotes)
{
	switch (c) {
	case 0x0000:
	case 0x00A0:
	case 0x1680:
	case 0x2000 ... 0x200A:
	case 0x2028:
	case 0x2029:
	case 0x202F:
	case 0x205F:
		return ' ';
	case 0x2018:
	case 0x2019:
		return fold_quotes ? '\'' : c;
	case 0x201C:
	case 0x201D:
		return fold_quotes ? '"' : c;
	default:
		return c;
	}
}

/* Takes one character of the normalised text. */
static void append_character(Cleaner *cleaner, gunichar c)
{
	GString *clean = cleaner->clean;
	if (is_control(c))
		return;
	if (c == THAI_SARA_AA && clean->len > 0 && cleaner->nikhahit_end == clean->len) {
		g_string_truncate(clean, clean->len - g_unichar_to_utf8(THAI_NIKHAHIT, NULL));
		c = THAI_SARA_AM;
	}
	if (!is_private_use(c))
		g_string_append_unichar(clean, fold(c, cleaner->fold_quotes));
	cleaner->nikhahit_end = c == THAI_NIKHAHIT ? clean->len : 0;
}

/* Returns the end of at most `limit` characters from `at` that all pass `test`. */
static const uint8_t *skip(const uint8_t *at, const uint8_t *end, bool (*test)(gunichar), int limit)
{
	for (; limit > 0 && at < end; limit--) {
		utf8proc_int32_t c;
		utf8proc_ssize_t width = utf8proc_iterate(at, end - at, &c);
		if (width < 0 || !test(c))
			break;
		at += width;
	}
	return at;
}

/* Takes one character with all that NFC could join to it or reorder. Returns where that ends. */
static const uint8_t *append_cluster(Cleaner *cleaner, const uint8_t *start, const uint8_t *end)
{
	utf8proc_int32_t cluster[CLUSTER_MAX_LENGTH];
	utf8proc_ssize_t width = utf8proc_iterate(start, end - start, &cluster[0]);
	if (width < 0) {
		append_character(cleaner, REPLACEMENT_CHARACTER);
		return start + 1;
	}

	const uint8_t *next = start;
	if (!character_is_mark(cluster[0]))
		next = skip(start + width, end, is_joining_jamo, CLUSTER_MAX_JAMO);
	next = skip(next, end, character_is_mark, CLUSTER_MAX_MARKS);

	/* A character that stands alone and has no decomposition is in NFC already. */
	if (next == start + width &&
	    utf8proc_get_property(cluster[0])->decomp_seqindex == UINT16_MAX) {
		append_character(cleaner, cluster[0]);
		return next;
	}

	const utf8proc_option_t nfc = UTF8PROC_STABLE | UTF8PROC_COMPOSE;
	utf8proc_ssize_t length =
		utf8proc_decompose(start, next - start, cluster, CLUSTER_MAX_LENGTH, nfc);
	g_assert(length > 0 && length <= CLUSTER_MAX_LENGTH);
	length = utf8proc_normalize_utf32(cluster, length, nfc);
	for (utf8proc_ssize_t i = 0; i < length; i++)
		append_character(cleaner, cluster[i]);
	return next;
}

/* Returns the end of the ASCII from `start` that needs no cleaning. */
static const uint8_t *skip_clean_ascii(const uint8_t *start, const uint8_t *end)
{
	const uint8_t *at = start;
	for (; (size_t)(end - at) >= sizeof(Octet); at += sizeof(Octet)) {
		Octet octet = octet_load(at);
		if ((octet_within(octet, ' ', '~') | octet_within(octet, '\t', '\n')) !=
		    octet_of(ASCII_END))
			break;
	}
	while (at < end && is_kept_ascii(*at))
		at++;
	/* An accent may follow, and NFC would join it to the last letter. */
	return at > start && at < end && *at >= ASCII_END ? at - 1 : at;
}

void clean_append(GString *clean, Span text, bool fold_quotes)
{
	Cleaner cleaner = { .clean = clean, .fold_quotes = fold_quotes };
	const uint8_t *at = (const uint8_t *)text.data;
	const uint8_t *end = at + text.length;
	while (at < end) {
		const uint8_t *next = skip_clean_ascii(at, end);
		if (next > at)
			g_string_append_len(clean, (const char *)at, next - at);
		at = next < end ? append_cluster(&cleaner, next, end) : end;
	}
}
