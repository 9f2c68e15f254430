#include "ctxfs/syntax/json.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	g_autoptr(GBytes) decoded = fuzz_decode(data, size);
	Span text = text_span(decoded);
	g_autoptr(GError) error = NULL;
	int line = 0;
	g_autoptr(cJSON) root = json_parse(text, &line, &error);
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
	cJSON_ArrayForEach (member, object) {
		g_assert_true(json_get(object, member->string) == member);
		g_assert_cmpint(json_line_of(text, object, member), >=, 1);
	}
	return 0;
}
