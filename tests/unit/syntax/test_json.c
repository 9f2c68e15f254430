#include "common.h"
#include "ctxfs/syntax/json.h"

static char *reprinted(const char *input)
{
	int line = 0;
	g_autoptr(GError) error = NULL;
	g_autoptr(cJSON) root = json_parse(text_of(input), &line, &error);
	return root ? cJSON_PrintUnformatted(root)
		    : g_strdup_printf("%d: %s", line, error->message);
}

static void accepts_what_javascript_does(void **state G_GNUC_UNUSED)
{
	static const Row rows[] = {
		{ "\ufeff{\r\n\t\"a\": [true, false, null]\r\n}\r\n", "{\"a\":[true,false,null]}" },
		{ "[0, -0.5, 1E+2, 10]", "[0,-0.5,100,10]" },
		{ "\"\\ud83d\\ude00 \\ud83d \\u0000 \\\\u0000\"", "\"😀 \ufffd \ufffd \\\\u0000\"" },
		{ "{\"a\": 1, \"A\": 2, \"a\": 3}", "{\"A\":2,\"a\":3}" },
		{ "[{\"a\": {\"b\": 1, \"b\": 2, \"b\": 3}}]", "[{\"a\":{\"b\":3}}]" },
	};
	CHECK_ROWS(rows, reprinted);
}

static void refuses_the_rest_with_a_line(void **state G_GNUC_UNUSED)
{
	static const Row rows[] = {
		{ "", "1: invalid JSON" },
		{ "{}\n1", "2: invalid JSON" },
		{ "[\n1,\n]", "3: invalid JSON" },
		{ "{\n// why\n}", "2: invalid JSON: comments are not allowed" },
		{ "[01]", "1: invalid JSON" },
		{ "[1.]", "1: invalid JSON" },
		{ "[-]", "1: invalid JSON" },
		{ "[1e]", "1: invalid JSON" },
		{ "[\"a\tb\"]", "1: invalid JSON" },
		{ "[\"\\uZZZZ\"]", "1: invalid JSON" },
		{ "[\"a\\", "1: invalid JSON" },
		{ "[\f]", "1: invalid JSON" },
		{ "\ufeff\ufeff{}", "1: invalid JSON" },
	};
	CHECK_ROWS(rows, reprinted);
}

static void depth_is_limited(void **state G_GNUC_UNUSED)
{
	g_autofree char *opened = repeat("", "[", 1000, "");
	g_autofree char *deepest = repeat(opened, "]", 1000, "");
	g_autofree char *too_deep = repeat("[", deepest, 1, "]");
	g_autoptr(GError) error = NULL;
	int line = 0;
	g_autoptr(cJSON) root = json_parse(text_of(deepest), &line, NULL);
	assert_non_null(root);
	assert_null(json_parse(text_of(too_deep), &line, &error));
	assert_true(is_over_limit(error));
}

static void members_are_found(void **state G_GNUC_UNUSED)
{
	Span text = text_of("{\n\"ab\": [\n\"x\\\\y\"],\n\"a\": 1}");
	int line = 0;
	g_autoptr(cJSON) root = json_parse(text, &line, NULL);
	assert_true(cJSON_IsNumber(json_get(root, "a")));
	assert_null(json_get(root, "A"));
	assert_null(json_get(json_get(root, "ab"), "a"));
	assert_null(json_get(NULL, "a"));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(accepts_what_javascript_does),
		cmocka_unit_test(refuses_the_rest_with_a_line),
		cmocka_unit_test(depth_is_limited),
		cmocka_unit_test(members_are_found),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
