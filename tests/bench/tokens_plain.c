#include "tokens_plain.h"

#include "src/tokens/ascii.h"
#include "src/tokens/characters.h"
#include "src/tokens/vocabulary.h"

#include <cJSON.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

enum {
	MAX_MARKS = 32,
	SLOTS_PER_PIECE = 4,
	/* Zeros on each side of the clean text, which stand for no character. */
	MARGIN = 2,
};

typedef struct {
	uint32_t key; /* the parent and the byte; 0 in an empty slot */
	uint32_t child : 31;
	uint32_t ends_piece : 1;
} Edge;

struct PlainCounter {
	bool folds_quotes;
	unsigned caps_min_length;
	unsigned slot_bits;
	uint32_t nodes;
	Edge *edges;
	CharacterClass ascii_classes[ASCII_END];
};

static uint32_t edge_key(uint32_t parent, uint8_t byte)
{
	return parent << 8 | byte;
}

/* The slot that holds `key`, or the empty one where it belongs. */
static Edge *find_edge(const PlainCounter *counter, uint32_t key)
{
	uint32_t slot = key * 0x9E3779B1U >> (32 - counter->slot_bits);
	while (counter->edges[slot].key && counter->edges[slot].key != key)
		slot = (slot + 1) & ((1U << counter->slot_bits) - 1);
	return &counter->edges[slot];
}

static void add_piece(PlainCounter *counter, const char *hex)
{
	for (uint32_t node = 0; *hex; hex += 2) {
		uint32_t key = edge_key(node, g_ascii_xdigit_value(hex[0]) << 4 |
						      g_ascii_xdigit_value(hex[1]));
		Edge *edge = find_edge(counter, key);
		if (!edge->key)
			*edge = (Edge){ .key = key, .child = ++counter->nodes };
		edge->ends_piece |= !hex[2];
		node = edge->child;
	}
}

PlainCounter *plain_counter_new(TokenFamily family)
{
	g_autofree char *text = NULL;
	const char *path = family == TOKENS_V3 ? VOCABULARY_V3 : VOCABULARY_V4_7;
	if (!g_file_get_contents(path, &text, NULL, NULL))
		g_error("cannot read '%s'", path);
	cJSON *vocabulary = cJSON_Parse(text);
	const cJSON *pieces = cJSON_GetObjectItem(vocabulary, "pieces"), *piece;

	PlainCounter *counter = g_new0(PlainCounter, 1);
	counter->folds_quotes = cJSON_IsTrue(cJSON_GetObjectItem(vocabulary, "folds_quotes"));
	counter->caps_min_length = cJSON_GetObjectItem(vocabulary, "caps_min_length")->valueint;
	counter->slot_bits = g_bit_storage((gulong)cJSON_GetArraySize(pieces) * SLOTS_PER_PIECE);
	counter->edges = g_new0(Edge, (size_t)1 << counter->slot_bits);
	cJSON_ArrayForEach (piece, pieces)
		add_piece(counter, piece->valuestring);
	for (gunichar c = 0; c < ASCII_END; c++)
		counter->ascii_classes[c] = character_class(c);
	cJSON_Delete(vocabulary);
	return counter;
}

void plain_counter_free(PlainCounter *counter)
{
	g_free(counter->edges);
	g_free(counter);
}

/* Decodes one character, or one byte as U+FFFD, and returns its width. */
static size_t decode(const uint8_t *at, size_t length, utf8proc_int32_t *c)
{
	utf8proc_ssize_t width = *at < ASCII_END ? 1 : utf8proc_iterate(at, length, c);
	if (width <= 1)
		*c = width == 1 ? *at : 0xFFFD;
	return MAX(width, 1);
}

/* Replaces the characters from `start` to `end` by their NFC, and returns the new end. */
static gunichar *normalise(gunichar *start, gunichar *end)
{
	g_autoptr(GString) utf8 = g_string_new(NULL);
	for (const gunichar *at = start; at < end; at++)
		g_string_append_unichar(utf8, *at);
	uint8_t *nfc;
	utf8proc_ssize_t length = utf8proc_map((uint8_t *)utf8->str, utf8->len, &nfc,
					       UTF8PROC_STABLE | UTF8PROC_COMPOSE);
	for (utf8proc_ssize_t done = 0; done < length;)
		done += decode(nfc + done, length - done, (utf8proc_int32_t *)start++);
	free(nfc);
	return start;
}

/* Writes `text` to `out` in NFC, a line or MAX_MARKS marks at a time. Returns the end. */
static gunichar *decode_to_nfc(const uint8_t *text, size_t length, gunichar *out)
{
	gunichar *stretch = out;
	bool ascii = true;
	for (size_t done = 0, marks = 0; done < length;) {
		utf8proc_int32_t c;
		done += decode(text + done, length - done, &c);
		/* utf8proc 2.8 drops this vowel after a Hangul syllable, though NFC keeps it. */
		if (c == 0x11A7)
			stretch = out = normalise(stretch, out);
		*out++ = c;
		ascii &= c < ASCII_END;
		marks = c >= ASCII_END && character_is_mark(c) ? marks + 1 : 0;
		if (c == '\n' || marks == MAX_MARKS || done == length) {
			stretch = out = ascii ? out : normalise(stretch, out);
			ascii = true;
			marks = 0;
		}
	}
	return out;
}

static bool within(gunichar c, gunichar first, gunichar last)
{
	return c >= first && c <= last;
}

static gunichar replacement(gunichar c, bool fold_quotes)
{
	if (c == 0 || c == 0xA0 || c == 0x1680 || within(c, 0x2000, 0x200A) ||
	    within(c, 0x2028, 0x2029) || c == 0x202F || c == 0x205F)
		return ' ';
	if (fold_quotes && within(c, 0x2018, 0x2019))
		return '\'';
	return fold_quotes && within(c, 0x201C, 0x201D) ? '"' : c;
}

/* Does the rest of the cleaning in place, and returns the new end. */
static gunichar *clean(gunichar *start, const gunichar *end, bool fold_quotes)
{
	gunichar *out = start, previous = 0;
	for (const gunichar *at = start; at < end; at++) {
		gunichar c = *at;
		if (within(c, 0x01, 0x08) || within(c, 0x0B, 0x1F) || within(c, 0x7F, 0x9F))
			continue;
		if (previous == 0x0E4D && c == 0x0E32)
			out[-1] = 0x0E33;
		else if (!within(c, 0xE000, 0xF8FF))
			*out++ = replacement(c, fold_quotes);
		previous = c;
	}
	return out;
}

static CharacterClass class_of(const PlainCounter *counter, gunichar c)
{
	return c < ASCII_END ? counter->ascii_classes[c] : character_class(c);
}

static void write_character(GString *marked, gunichar c)
{
	if (c < ASCII_END)
		g_string_append_c(marked, c);
	else
		g_string_append_unichar(marked, c);
}

/* Writes OPEN after `case_marker`, if there is one, in place of a space that follows a CLOSE. */
static void write_open(GString *marked, Marker case_marker)
{
	const char *end = marked->str + marked->len;
	if (marked->len >= 2 && end[-1] == ' ' && end[-2] == MARKER_CLOSE)
		g_string_truncate(marked, marked->len - 1);
	if (case_marker != MARKER_NONE)
		write_character(marked, case_marker);
	write_character(marked, MARKER_OPEN);
}

static bool is_contraction_ending(const PlainCounter *counter, const gunichar *word, size_t length)
{
	static const char *const endings[] = { "s", "t", "d", "m", "ll", "re", "ve", NULL };
	if (word[-1] != '\'' || class_of(counter, word[-2]) == CHARACTER_EDGE)
		return false;
	g_autofree char *utf8 = g_ucs4_to_utf8(word, length, NULL, NULL, NULL);
	return g_strv_contains(endings, utf8);
}

static bool is_capital(gunichar c)
{
	return c < ASCII_END ? within(c, 'A', 'Z') : character_is_capital(c);
}

/* Writes the word that starts at `word`, and returns its length. */
static size_t write_word(const PlainCounter *counter, GString *marked, const gunichar *word)
{
	size_t length = 0, capitals = 0;
	for (; class_of(counter, word[length]) == CHARACTER_LETTER; length++)
		capitals += is_capital(word[length]);

	Marker marker = MARKER_NONE;
	if (counter->caps_min_length && length >= counter->caps_min_length && capitals == length)
		marker = MARKER_CAPS;
	else if (capitals == 1 && is_capital(word[0]))
		marker = MARKER_SHIFT;

	if (!is_contraction_ending(counter, word, length))
		write_open(marked, marker);
	for (size_t i = 0; i < length; i++)
		write_character(marked, marker == MARKER_NONE ? word[i] : character_lower(word[i]));
	write_character(marked, MARKER_CLOSE);
	return length;
}

static void write_marked(const PlainCounter *counter, GString *marked, const gunichar *at)
{
	while (*at) {
		CharacterClass class = class_of(counter, *at);
		if (class == CHARACTER_LETTER) {
			at += write_word(counter, marked, at);
			continue;
		}
		bool edge = class == CHARACTER_EDGE;
		if (edge && at[-1] == ' ' &&
		    !(*at == '\'' && class_of(counter, at[1]) == CHARACTER_LETTER))
			write_open(marked, MARKER_NONE);
		write_character(marked, *at);
		if (edge && at[1] == ' ' && at[2] != ' ')
			write_character(marked, MARKER_CLOSE);
		at++;
	}
}

static size_t fewest_parts(const PlainCounter *counter, const GString *marked)
{
	g_autofree uint32_t *cost = g_new(uint32_t, marked->len + 1);
	memset(cost, 0xFF, sizeof(*cost) * (marked->len + 1));
	cost[0] = 0;
	for (size_t start = 0; start < marked->len; start++) {
		uint32_t offer = cost[start] + 1, node = 0;
		cost[start + 1] = MIN(cost[start + 1], offer);
		for (size_t end = start + 1; end <= marked->len; end++) {
			const Edge *edge = find_edge(counter, edge_key(node, marked->str[end - 1]));
			if (!edge->key)
				break;
			if (edge->ends_piece)
				cost[end] = MIN(cost[end], offer);
			node = edge->child;
		}
	}
	return cost[marked->len];
}

size_t plain_counter_count(const PlainCounter *counter, const char *text, size_t length)
{
	/* NFC never gives more characters than its input had bytes. */
	g_autofree gunichar *buffer = g_new0(gunichar, MARGIN + length + MARGIN);
	gunichar *start = buffer + MARGIN;
	gunichar *end = clean(start, decode_to_nfc((const uint8_t *)text, length, start),
			      counter->folds_quotes);
	memset(end, 0, MARGIN * sizeof(*end));

	g_autoptr(GString) marked = g_string_sized_new(2 * length);
	write_marked(counter, marked, start);
	return fewest_parts(counter, marked);
}
