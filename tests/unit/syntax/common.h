/* What the parsers' tests share. */
#pragma once

#include "ctxfs/base/error.h"
#include "ctxfs/base/text.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

typedef struct {
	const char *input;
	const char *expected;
} Row;

/* Holds `describe` of each row's input against the row, and names every one that differs. */
static inline void check_rows(const Row *rows, size_t count, char *(*describe)(const char *input))
{
	int failures = 0;
	for (size_t i = 0; i < count; i++) {
		g_autofree char *actual = describe(rows[i].input);
		if (strcmp(actual, rows[i].expected) != 0) {
			g_autofree char *input = g_strescape(rows[i].input, NULL);
			print_error("\"%s\" gives '%s', not '%s'\n", input, actual,
				    rows[i].expected);
			failures++;
		}
	}
	assert_int_equal(failures, 0);
}
#define CHECK_ROWS(rows, describe) check_rows(rows, G_N_ELEMENTS(rows), describe)

/* `before`, then `unit` as many `times`, then `after`. */
static inline char *repeat(const char *before, const char *unit, size_t times, const char *after)
{
	GString *text = g_string_new(before);
	while (times--)
		g_string_append(text, unit);
	return g_string_free(g_string_append(text, after), FALSE);
}

static inline bool is_over_limit(const GError *error)
{
	return g_error_matches(error, CTXFS_ERROR, CTXFS_ERROR_OVER_LIMIT);
}

/* Adds `word` to a list with spaces between its words. */
static inline void add_word(GString *words, const char *word)
{
	g_string_append_printf(words, "%s%s", words->len ? " " : "", word);
}
