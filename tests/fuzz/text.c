#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	g_autoptr(GBytes) decoded = fuzz_decode(data, size);
	Span text = text_span(decoded);
	g_assert_cmpuint(text.length, >=, size);

	/* GLib takes NUL for an error, so what lies between NULs is validated. */
	for (Span rest = text; rest.length;) {
		const char *end = NULL;
		if (g_utf8_validate_len(rest.data, rest.length, &end))
			break;
		g_assert_cmpint(*end, ==, '\0');
		rest = text_skip(rest, end + 1 - rest.data);
	}

	g_autoptr(GBytes) again = text_decode(decoded);
	g_assert_true(g_bytes_equal(again, decoded));
	g_assert_cmpuint(text_trim(text_trim(text)).length, ==, text_trim(text).length);
	g_assert_cmpuint(text_utf16_length(text), <=, size);
	g_assert_cmpuint(text_count_lines(text), <=, size);
	return 0;
}
