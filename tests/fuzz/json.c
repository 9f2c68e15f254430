#include "ctxfs/syntax/json.h"
#include "fuzz.h"

/* What a range covers is that value again, or for a member an object's whole inside. */
static void check_ranges(const JsonDocument *document, const cJSON *value, int depth)
{
	Span written = fuzz_text_of(text_span(document->text), json_range_of(document, value));
	g_assert_cmpuint(text_trim(written).length, ==, written.length);
	g_autofree char *alone = g_strdup_printf(value->string ? "{%.*s}" : "%.*s",
						 (int)written.length, written.data);
	g_autoptr(cJSON) again = json_parse(text_of(alone), NULL, NULL);
	g_assert_nonnull(again);
	g_autofree char *expected = cJSON_PrintUnformatted(value);
	g_autofree char *found =
		cJSON_PrintUnformatted(value->string ? json_get(again, value->string) : again);
	g_assert_cmpstr(found, ==, expected);

	for (const cJSON *child = value->child; child && depth; child = child->next)
		check_ranges(document, child, depth - 1);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	g_autoptr(GBytes) decoded = fuzz_decode(data, size);
	Span text = text_span(decoded);
	g_autoptr(GError) error = NULL;
	int line = 0;
	g_autoptr(JsonDocument) document = json_document_parse(decoded, &line, &error);
	const cJSON *root = document ? document->root : NULL;
	g_assert_true(!root != !error);
	if (!root) {
		g_assert_true(line >= 1 && (size_t)line <= text_count_lines(text) + 1);
		return 0;
	}

	g_autofree char *printed = cJSON_PrintUnformatted(root);
	g_assert_true(g_utf8_validate(printed, -1, NULL));
	g_autoptr(cJSON) again = json_parse(text_of(printed), &line, NULL);
	g_assert_nonnull(again);

	const cJSON *object = cJSON_IsObject(root) ? root : NULL;
	const cJSON *member = NULL;
	cJSON_ArrayForEach (member, object)
		g_assert_true(json_get(object, member->string) == member);
	check_ranges(document, root, 8);
	return 0;
}
