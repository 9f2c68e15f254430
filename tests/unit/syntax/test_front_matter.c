#include "common.h"
#include "ctxfs/syntax/front_matter.h"

static const char *const STATUSES[] = {
	[FRONT_MATTER_NONE] = "none",
	[FRONT_MATTER_MISPLACED] = "misplaced",
	[FRONT_MATTER_UNCLOSED] = "unclosed",
	[FRONT_MATTER_VALID] = "valid",
	[FRONT_MATTER_REPAIRED] = "repaired",
	[FRONT_MATTER_BROKEN] = "broken",
	[FRONT_MATTER_OVER_LIMIT] = "over limit",
};

static FrontMatter *parse_block(const char *yaml)
{
	g_autofree char *text = g_strconcat("---\n", yaml, "\n---\n", NULL);
	return front_matter_parse(text_of(text));
}

/* The status, the line of the key `paths`, the line of a cut, and the body after its line. */
static char *layout(const char *input)
{
	g_autoptr(FrontMatter) parsed = front_matter_parse(text_of(input));
	return g_strdup_printf("%s, key %d, cut %d, %d:%s", STATUSES[parsed->status],
			       front_matter_key_line(parsed, "paths"), parsed->cut_line,
			       parsed->body_line,
			       parsed->body_offset ? input + parsed->body_offset : "all");
}

static void the_block_is_found_as_by_the_client(void **state G_GNUC_UNUSED)
{
	static const Row rows[] = {
		{ "", "none, key 0, cut 0, 1:all" },
		{ "---\npaths: a\n---\n\n  b", "valid, key 2, cut 0, 5:b" },
		{ "\ufeff--- \r\n\r\n\"paths\": a\r\n---\r\nb", "valid, key 3, cut 0, 5:b" },
		{ "---\n---b", "valid, key 0, cut 0, 2:b" },
		{ "---\nd: a --- b\npaths: c\n---", "valid, key 3, cut 2, 2:b\npaths: c\n---" },
		{ "---\npaths: a\nb", "unclosed, key 2, cut 0, 1:all" },
		{ "\n---\npaths: a\n---", "misplaced, key 3, cut 0, 1:all" },
		{ "```\n---\npaths: a\n---", "none, key 0, cut 0, 1:all" },
		{ "Title\n---\nprose\n---", "none, key 0, cut 0, 1:all" },
		{ "---\npaths:a\n---\nb", "broken, key 2, cut 0, 4:b" },
	};
	CHECK_ROWS(rows, layout);
}

/* Strings in <>, other scalars bare, each after its tag; lists and maps in brackets. */
static void print_value(GString *out, const YamlValue *value)
{
	g_string_append(out, value->tag ? value->tag : "");
	if (!value->items) {
		g_string_append_printf(out, yaml_value_string(value) ? "<%s>" : "%s", value->text);
		return;
	}
	g_string_append_c(out, '[');
	for (guint i = 0; i < value->items->len; i++) {
		g_string_append(out, i ? " " : "");
		if (value->keys)
			print_value(out, value->keys->pdata[i]);
		print_value(out, value->items->pdata[i]);
	}
	g_string_append_c(out, ']');
}

/* The status, with the line of any problem, and the value of the key `p`. */
static char *value_of_p(const char *yaml)
{
	g_autoptr(FrontMatter) parsed = parse_block(yaml);
	GString *out = g_string_new(STATUSES[parsed->status]);
	if (parsed->problem)
		g_string_append_printf(out, " %d", parsed->problem_line);
	const YamlValue *value = yaml_value_get(parsed->root, "p");
	if (value)
		print_value(g_string_append_c(out, ' '), value);
	return g_string_free(out, FALSE);
}

static void values_follow_the_core_schema(void **state G_GNUC_UNUSED)
{
	static const Row rows[] = {
		{ "p: [yes, 2024-01-01, 1_000, 0b1, '1', 1e]",
		  "valid [<yes> <2024-01-01> <1_000> <0b1> <1> <1e>]" },
		{ "p: [True, ~, -0x1f, 0o7, .5, 1e3, -.inf]",
		  "valid [true ~ -0x1f 0o7 .5 1e3 -.inf]" },
		{ "p: !!str 1", "valid !!str<1>" },
		{ "p: a\np: b", "valid <b>" },
		{ "a: &x [b]\np: [*x, *x]", "valid [[<b>] [<b>]]" },
		{ "p:\n  a: 1\n  <<: [{a: 2, b: 3}, {b: 4}]", "valid [<a>1 <b>3]" },
		{ "p:\n- &x [*x]", "broken 3" },
		{ "p: a\n...\nq: b", "broken 4" },
	};
	CHECK_ROWS(rows, value_of_p);
}

static void the_client_accepts_more_than_libyaml(void **state G_GNUC_UNUSED)
{
	static const Row rows[] = {
		{ "p: a\x01\u2028b", "valid <a\x01\u2028b>" },
		{ "p: \"\\ud83d\\ude00\"", "valid <😀>" },
		{ "p:\n  -\ta\n\t\n  - \tb", "valid [<a> <b>]" },
		{ "p: |\n  \ta", "valid <\ta\n>" },
		{ "p:\n  - !a/문서[1],b", "valid [!a/문서[1],b<>]" },
		{ "p: [?.ts, [a:], !b]", "valid [<?.ts> [[<a>]] !b<>]" },
		{ "p: , b\n: c", "valid <, b>" },
	};
	CHECK_ROWS(rows, value_of_p);
}

static void the_client_refuses_more_than_libyaml(void **state G_GNUC_UNUSED)
{
	static const Row rows[] = {
		{ "p:\n  - a\n  - !**/b", "broken 4" }, { "p:\n  - !.env", "broken 3" },
		{ "p:\n  - \"a\"#b", "broken 3" },      { "p: \"a\nb\"", "broken 2" },
		{ "p: [\n\"a\"\n]", "broken 2" },       { "p: [\n\ta]", "broken 2" },
		{ "p: [\n a\n]", "valid [<a>]" },       { "p:\n- [\n a]", "valid [[<a>]]" },
	};
	CHECK_ROWS(rows, value_of_p);
}

static void repairs_are_the_clients(void **state G_GNUC_UNUSED)
{
	static const Row rows[] = {
		{ "p: **/*.ts # why", "repaired 2 <**/*.ts # why>" },
		{ "p: `a` \"b\" \\d", "repaired 2 <`a` \"b\" \\d>" },
		{ "d: a: b\np: [c*] # why", "repaired 2 [<c*>]" },
		{ "p:\n\t- a", "repaired 3 [<a>]" },
		{ "p:\n  - **/*.ts", "broken 3" },
		{ "d: a: b\np:\n  - **/*.ts", "broken 4" },
		{ "d: a: b\np: |\n  c", "broken 2" },
		{ "d2: a: b\np: c", "broken 2" },
		{ "p: *.ts\r", "repaired 2 <*.ts>" },
		{ "p: *.ts # why\r", "broken 2" },
		{ "p: *ts\r", "broken 2" },
		{ "d: {a}\r\np: *.ts\r", "broken 3" },
		{ "p: {a}/b\r", "repaired 2 <{a}/b>" },
	};
	CHECK_ROWS(rows, value_of_p);
}

static void values_know_their_lines(void **state G_GNUC_UNUSED)
{
	g_autoptr(FrontMatter) parsed = parse_block("\nd: 문서: x\np:\n  - a\n\n  - b");
	const YamlValue *list = yaml_value_get(parsed->root, "p");
	assert_int_equal(((const YamlValue *)list->items->pdata[1])->line, 7);
}

static void assert_over_limit(const char *yaml)
{
	g_autoptr(FrontMatter) parsed = parse_block(yaml);
	assert_int_equal(parsed->status, FRONT_MATTER_OVER_LIMIT);
	assert_null(parsed->root);
}

/* Anchors, each on a list of so many `aliases` of the one before. */
static char *alias_chain(int length, int aliases)
{
	GString *yaml = g_string_new("a0: &a0 x\n");
	for (int i = 1; i < length; i++) {
		g_autofree char *alias = g_strdup_printf("*a%d, ", i - 1);
		g_autofree char *list = repeat("[", alias, aliases, "]");
		g_string_append_printf(yaml, "a%d: &a%d %s\n", i, i, list);
	}
	return g_string_free(yaml, FALSE);
}

static void bombs_are_over_the_limit(void **state G_GNUC_UNUSED)
{
	char *bombs[] = {
		repeat("p: ", "[", 40000, ""),
		repeat("p: ", "a", (size_t)128 * 1024, ""),
		repeat("", "a: , b\n", 33, ""),
		alias_chain(20, 9),
		alias_chain(70, 1),
	};
	for (size_t i = 0; i < G_N_ELEMENTS(bombs); i++) {
		assert_over_limit(bombs[i]);
		g_free(bombs[i]);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_block_is_found_as_by_the_client),
		cmocka_unit_test(values_follow_the_core_schema),
		cmocka_unit_test(the_client_accepts_more_than_libyaml),
		cmocka_unit_test(the_client_refuses_more_than_libyaml),
		cmocka_unit_test(repairs_are_the_clients),
		cmocka_unit_test(values_know_their_lines),
		cmocka_unit_test(bombs_are_over_the_limit),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
