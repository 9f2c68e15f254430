#include "tokens_plain.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

enum {
	SEED = 4711,
	RANDOM_TEXTS = 4000
};

static const TokenFamily families[] = { TOKENS_V4_7, TOKENS_V3 };

/* Something for every rule of cleaning and marking. */
static const char *const fragments[] = {
	" ",         " ",
	" ",         " ",
	"  ",        "\t",
	"\r",        "\x01",
	"\x02",      "\x7f",
	"\u00a0",    "\u2003",
	"\u3000",    "\ue000",
	"'",         "'",
	"’",         "“",
	"s",         "t",
	"ll",        "re",
	"ve",        "d",
	"m",         "S",
	"a",         "e",
	"the",       "The",
	"NASA",      "API",
	"camelCase", "internationalisation",
	"É",         "ß",
	"ẞ",         "İ",
	"ǅ",         "Привет",
	"ΣΟΦΙΑ",     "Ⅳ",
	"Ⓐ",         "𐐀",
	".",         ",",
	"-",         "--------",
	"**",        "`",
	"(",         ")",
	"=",         "<",
	"|",         "—",
	"→",         "§",
	"✅",         "\ufe0f",
	"\ufeff",    "0",
	"42",        "٣",
	"🚀",         "。",
	"日本",      "テスト",
	"한국",      "\u1112",
	"\u1161",    "\u11a7",
	"\u11ab",    "하",
	"\u0301",    "\u0323",
	"\u0338",    "\u0344",
	"\u212b",    "\u0958",
	"क",         "\u093f",
	"\u094d",    "\u0cc6",
	"\u0cd5",    "\u0e4d",
	"\u0e32",    "\xff",
	"\xe2\x80",  "\xed\xa0\x80",
	"\xf0\x9f",  "\r\n",
	"\n",
};

static size_t count(TokenFamily family, const char *text)
{
	return tokens_count(family, text, strlen(text));
}

static void append_random(GString *text, GRand *random, int max_fragments)
{
	for (int left = g_rand_int_range(random, 0, max_fragments); left > 0; left--) {
		const char *fragment =
			fragments[g_rand_int_range(random, 0, G_N_ELEMENTS(fragments))];
		int repeats =
			g_rand_int_range(random, 0, 50) ? 1 : g_rand_int_range(random, 2, 150);
		while (repeats--)
			g_string_append(text, fragment);
	}
}

static void known_counts(void **state G_GNUC_UNUSED)
{
	static const struct {
		const char *text;
		size_t v4_7, v3;
	} rows[] = {
		{ "", 0, 0 },
		{ "hello, world", 4, 3 },
		{ "Hello World", 4, 2 },
		{ "Use NASA APIs", 8, 3 },
		{ "it's 'ok'", 7, 6 },
		{ "a  b", 3, 3 },
		{ "# Title\n\n- **bold** x = 42\n", 14, 12 },
		{ "한국어 문장", 6, 6 },
		{ "日本語のテスト。", 8, 8 },
		{ "don’t ✅ 🚀", 11, 10 },
		{ "\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n", 1, 1 },
	};
	for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
		assert_int_equal(count(TOKENS_V4_7, rows[i].text), rows[i].v4_7);
		assert_int_equal(count(TOKENS_V3, rows[i].text), rows[i].v3);
	}
}

static void texts_that_clean_alike_cost_the_same(void **state G_GNUC_UNUSED)
{
	static const char *const pairs[][2] = {
		{ "one\r\n\r\ntwo\r\n", "one\n\ntwo\n" },
		{ "cafe\u0301 A\u030a \u212b", "café Å Å" },
		{ "\u1112\u1161\u11ab", "한" },
		{ "e\u0302\u0323", "ệ" },
		{ "th\001e\002 wor\177\ue000d", "the word" },
		{ "a\u00a0b\u2009c", "a b c" },
		{ "น\u0e4d\r\u0e32", "น\u0e33" },
		{ "cut \xe2\x80 short\xff", "cut \ufffd\ufffd short\ufffd" },
	};
	for (size_t f = 0; f < G_N_ELEMENTS(families); f++) {
		for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++)
			assert_int_equal(count(families[f], pairs[i][0]),
					 count(families[f], pairs[i][1]));
		assert_int_equal(tokens_count(families[f], "a\0b", 3), count(families[f], "a b"));
		assert_int_equal(tokens_count(families[f], NULL, 0), 0);
	}
}

static void only_v3_folds_quotes(void **state G_GNUC_UNUSED)
{
	assert_int_equal(count(TOKENS_V3, "“we’re”"), count(TOKENS_V3, "\"we're\""));
	assert_true(count(TOKENS_V4_7, "“we’re”") > count(TOKENS_V4_7, "\"we're\""));
}

static void counts_add_up_across_line_feeds(void **state G_GNUC_UNUSED)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
	for (int i = 0; i < RANDOM_TEXTS; i++) {
		g_autoptr(GString) first = g_string_new(NULL);
		g_autoptr(GString) second = g_string_new(NULL);
		append_random(first, random, 8);
		append_random(second, random, 8);
		g_strdelimit(first->str, "\n", ' ');
		g_strdelimit(second->str, "\n", ' ');
		g_autofree char *feeds = g_strnfill(g_rand_int_range(random, 1, 40), '\n');
		g_autofree char *whole = g_strconcat(first->str, feeds, second->str, NULL);

		TokenFamily family = families[i % G_N_ELEMENTS(families)];
		assert_int_equal(count(family, whole), count(family, first->str) +
							       count(family, feeds) +
							       count(family, second->str));
	}
}

static void assert_agrees(const PlainCounter *plain, TokenFamily family, const GString *text)
{
	size_t expected = plain_counter_count(plain, text->str, text->len);
	size_t tokens = tokens_count(family, text->str, text->len);
	if (tokens != expected)
		fail_msg("%s: %zu, expected %zu: %.500s", token_family_name(family), tokens,
			 expected, g_strescape(text->str, NULL));
}

static void random_texts_agree_with_the_plain_walk(void **state G_GNUC_UNUSED)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
	for (size_t f = 0; f < G_N_ELEMENTS(families); f++) {
		g_autoptr(PlainCounter) plain = plain_counter_new(families[f]);
		for (int i = 0; i < RANDOM_TEXTS; i++) {
			/* A few are long enough to fill the cache and to span blocks. */
			g_autoptr(GString) text = g_string_new(NULL);
			append_random(text, random, i % 500 ? 30 : 20000);
			assert_agrees(plain, families[f], text);
		}
	}
}

static void long_runs_agree_with_the_plain_walk(void **state G_GNUC_UNUSED)
{
	enum {
		RUN_BYTES = 40000
	};
	static const char *const units[] = { "a",    "A", "-",  " ",    "\n",
					     "\r\n", "7", "語", "\xff", "\u0301\u0323",
					     "'s" };
	for (size_t f = 0; f < G_N_ELEMENTS(families); f++) {
		g_autoptr(PlainCounter) plain = plain_counter_new(families[f]);
		for (size_t i = 0; i < G_N_ELEMENTS(units); i++) {
			g_autoptr(GString) text = g_string_new(NULL);
			while (text->len < RUN_BYTES)
				g_string_append(text, units[i]);
			assert_agrees(plain, families[f], text);
		}
	}
}

static void every_character_agrees_with_the_plain_walk(void **state G_GNUC_UNUSED)
{
	/* No later character has a case or a decomposition. */
	enum {
		CHARACTERS = 0x30000,
		CHARACTERS_PER_TEXT = 64
	};
	g_autoptr(PlainCounter) plain = plain_counter_new(TOKENS_V3);
	for (gunichar first = 0; first < CHARACTERS; first += CHARACTERS_PER_TEXT) {
		g_autoptr(GString) text = g_string_new(NULL);
		for (gunichar c = first; c < first + CHARACTERS_PER_TEXT; c++) {
			g_string_append(g_string_append_unichar(text, c), "a");
			g_string_append(g_string_append_unichar(text, c), " ");
		}
		assert_agrees(plain, TOKENS_V3, text);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(known_counts),
		cmocka_unit_test(texts_that_clean_alike_cost_the_same),
		cmocka_unit_test(only_v3_folds_quotes),
		cmocka_unit_test(counts_add_up_across_line_feeds),
		cmocka_unit_test(random_texts_agree_with_the_plain_walk),
		cmocka_unit_test(long_runs_agree_with_the_plain_walk),
		cmocka_unit_test(every_character_agrees_with_the_plain_walk),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
