#include "ctxfs/syntax/markdown.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	g_autoptr(GBytes) body = fuzz_decode(data, size);
	g_autoptr(GError) error = NULL;
	g_autoptr(Markdown) markdown = markdown_parse(body, 1, &error);
	g_assert_true(!markdown != !error);
	if (!markdown)
		return 0;

	g_assert_cmpuint(g_bytes_get_size(markdown->text), <=, g_bytes_get_size(body));
	g_assert_true(text_find(text_span(body), "<!--") || markdown->text == body);
	g_autoptr(GBytes) decoded = text_decode(markdown->text);
	g_assert_true(g_bytes_equal(decoded, markdown->text));
	for (guint i = 0; i < markdown->mentions->len; i++) {
		const Mention *mention = markdown->mentions->pdata[i];
		g_assert_true(*mention->path && g_utf8_validate(mention->path, -1, NULL));
		g_assert_true(mention->line >= 1 && (size_t)mention->line <= size);
		Span written = fuzz_text_of(text_span(body), mention->range);
		g_assert_true(text_starts_with(written, "@"));
		g_assert_true(
			fuzz_equal_without(text_trim(text_skip(written, 1)), mention->path, "\\ "));
	}
	return 0;
}
