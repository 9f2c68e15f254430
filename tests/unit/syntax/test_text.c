#include "common.h"

#define BAD "\ufffd"

static char *decoded(const char *input)
{
	g_autoptr(GBytes) raw = g_bytes_new_static(input, strlen(input));
	g_autoptr(GBytes) bytes = text_decode(raw);
	return g_strndup(text_span(bytes).data, text_span(bytes).length);
}

static void bad_bytes_are_replaced_as_by_node(void **state G_GNUC_UNUSED)
{
	static const Row rows[] = {
		{ "", "" },
		{ "caf\xe9 \xff", "caf" BAD " " BAD },
		{ "\xf0\x9f\x98", BAD },
		{ "\xf0\x9f\x98x😀", BAD "x😀" },
		{ "\xe2\x82\xe2\x82\xac", BAD "€" },
		{ "\xc0\xaf", BAD BAD },
		{ "\xe0\x80\x80", BAD BAD BAD },
		{ "\xed\xa0\x80", BAD BAD BAD },
		{ "\xf4\x90\x80\x80", BAD BAD BAD BAD },
	};
	CHECK_ROWS(rows, decoded);
}

static void clean_text_is_shared_and_nul_kept(void **state G_GNUC_UNUSED)
{
	g_autoptr(GBytes) clean = g_bytes_new_static("문서", strlen("문서"));
	g_autoptr(GBytes) shared = text_decode(clean);
	assert_ptr_equal(shared, clean);

	g_autoptr(GBytes) nul = g_bytes_new_static("a\0b", 3);
	g_autoptr(GBytes) kept = text_decode(nul);
	assert_true(g_bytes_equal(kept, nul));
}

static char *trimmed(const char *input)
{
	Span text = text_trim(text_of(input));
	return g_strndup(text.data, text.length);
}

static void white_space_is_javascripts(void **state G_GNUC_UNUSED)
{
	static const Row rows[] = {
		{ " \t\r\n\v\fa b\n", "a b" },
		{ "\ufeff\u00a0문서\u3000\u2028", "문서" },
		{ "\u200ba\xc2\x85", "\u200ba\xc2\x85" },
		{ "\u00a0 ", "" },
	};
	CHECK_ROWS(rows, trimmed);
}

static char *measured(const char *input)
{
	Span text = text_of(input);
	return g_strdup_printf("%zu lines, %zu units, ends on %d", text_count_lines(text),
			       text_utf16_length(text), text_line_at(text, input + text.length));
}

static void lines_and_units_are_counted(void **state G_GNUC_UNUSED)
{
	static const Row rows[] = {
		{ "", "0 lines, 0 units, ends on 1" },
		{ "a\n", "1 lines, 2 units, ends on 2" },
		{ "a\r\n\nb", "3 lines, 5 units, ends on 3" },
		{ "é문😀", "1 lines, 4 units, ends on 1" },
	};
	CHECK_ROWS(rows, measured);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(bad_bytes_are_replaced_as_by_node),
		cmocka_unit_test(clean_text_is_shared_and_nul_kept),
		cmocka_unit_test(white_space_is_javascripts),
		cmocka_unit_test(lines_and_units_are_counted),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
