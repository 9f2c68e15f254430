#include "common.h"
#include "ctxfs/syntax/toml.h"

static void append_value(GString *out, const TomlValue *value)
{
	if (value->key)
		g_string_append_printf(out, "%s@%d=", value->key, value->line);
	if (value->type == TOML_TYPE_STRING)
		g_string_append_printf(out, "<%s>", value->text);
	else if (value->type == TOML_TYPE_INTEGER)
		g_string_append_printf(out, "%" G_GINT64_FORMAT, value->number);
	else if (value->type == TOML_TYPE_BOOLEAN)
		g_string_append(out, value->number ? "true" : "false");
	else if (value->type == TOML_TYPE_OTHER)
		g_string_append(out, "other");
	if (!value->items)
		return;
	g_string_append(out, value->type == TOML_TYPE_LIST ? "[" : "{");
	for (guint i = 0; i < value->items->len; i++)
		append_value(g_string_append(out, i ? " " : ""), value->items->pdata[i]);
	g_string_append(out, value->type == TOML_TYPE_LIST ? "]" : "}");
}

static char *described(const char *input)
{
	int line = 0;
	g_autoptr(GError) error = NULL;
	g_autoptr(TomlValue) root = toml_parse(text_of(input), &line, &error);
	if (!root)
		return g_strdup_printf("%d: %s", line, error->message);
	GString *out = g_string_new(NULL);
	append_value(out, root);
	return g_string_free(out, FALSE);
}

static void gives_values_with_their_lines(void **state G_GNUC_UNUSED)
{
	static const Row rows[] = {
		{ "", "{}" },
		{ "\ufeff# it's \"é\r\nb = -5\r\na = [true, 1.5, 07:32]\r\n",
		  "{a@3=[true other other] b@2=-5}" },
		{ "[p.\"/é.x\"]\nt = 'ü\\'", "{p@1={/é.x@1={t@2=<ü\\>}}}" },
		{ "a = {\n b = 0x10,\n}", "{a@1={b@2=16}}" },
		{ "a = \"\"\"\\\n  é\\\"#\"\"\"\"\"\nb = ''''''", "{a@1=<é\"#\"\"> b@3=<>}" },
		{ "a = \"\\u0000\\x41😀\"\nb = \"\"", "{a@1=<\ufffdA😀> b@2=<>}" },
	};
	CHECK_ROWS(rows, described);
}

static void refuses_the_rest_with_a_line_and_no_quotation(void **state G_GNUC_UNUSED)
{
	static const Row rows[] = {
		{ "\nsecret = ", "2: it is not valid TOML" },
		{ "a = 1\na = 2", "2: it is not valid TOML" },
		{ "a = \"open\nb = 1", "1: it is not valid TOML" },
		{ "a = \"\\é\"", "1: it is not valid TOML" },
		{ "a = \"\\", "1: it is not valid TOML" },
		{ "\n\né = 1", "3: it is not valid TOML" },
		{ "[\n[.", "1: it is not valid TOML" },
		{ "a = 99999999999999999999", "1: it is not valid TOML" },
		{ "\n# \xff", "2: it is not UTF-8 text" },
	};
	CHECK_ROWS(rows, described);
}

/* Takes over `text`. */
static bool parses(char *text, GError **error)
{
	int line;
	g_autoptr(TomlValue) root = toml_parse(text_of(text), &line, error);
	g_free(text);
	return root != NULL;
}

static void size_and_depth_are_limited(void **state G_GNUC_UNUSED)
{
	assert_true(parses(repeat("a", ".a", TOML_MAX_DEPTH - 1, " = 1"), NULL));
	assert_false(parses(repeat("a", ".a", TOML_MAX_DEPTH, " = 1"), NULL));
	assert_false(parses(repeat("[a", ".'a'", 200000, "]"), NULL));
	assert_false(parses(repeat("a = ", "[", 200000, ""), NULL));
	assert_true(parses(repeat("a = [", "1.5, '...', ", 1000, "]"), NULL));

	g_autoptr(GError) error = NULL;
	assert_true(parses(repeat("", "\n", TOML_MAX_BYTES, ""), NULL));
	assert_false(parses(repeat("", "\n", TOML_MAX_BYTES + 1, ""), &error));
	assert_true(is_over_limit(error));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(gives_values_with_their_lines),
		cmocka_unit_test(refuses_the_rest_with_a_line_and_no_quotation),
		cmocka_unit_test(size_and_depth_are_limited),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
