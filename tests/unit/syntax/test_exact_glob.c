#include "common.h"
#include "ctxfs/syntax/pattern.h"
#include "top_down.h"

static PatternList *compile(const char *text, GError **error)
{
	return pattern_list_new_exact(&(YamlValue){ YAML_VALUE_STRING, .text = (char *)text },
				      error);
}

/* Which of some files the patterns match, both at once and from the top down. */
static char *matches(const char *text)
{
	static const char *const names[] = { "a.ts", "src/a.ts", "src/db/a.ts", "é.ts",
					     "src/[id].ts" };
	g_autoptr(PatternList) list = compile(text, NULL);
	if (!list)
		return g_strdup("unscoped");
	GString *found = g_string_new("");
	for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
		const Pattern *pattern = pattern_list_decide(list, names[i]);
		assert_ptr_equal(pattern, match_top_down(list, names[i]));
		if (pattern)
			add_word(found, names[i]);
	}
	return g_string_free(found, FALSE);
}

static void globs_match_a_path_or_a_name(void **state G_GNUC_UNUSED)
{
	static const Row rows[] = {
		{ "a.ts", "a.ts src/a.ts src/db/a.ts" },
		{ "./src/*", "src/a.ts src/[id].ts" },
		{ "src/**/a.ts", "src/a.ts src/db/a.ts" },
		{ "src/**a.ts", "src/a.ts" },
		{ "**/db/**", "src/db/a.ts" },
		{ "src, src/, /src/**, db/**, A.ts, SRC/**", "" },
		{ "??.ts", "é.ts" },
		{ "**, *", "unscoped" },
		{ ",", "unscoped" },
	};
	CHECK_ROWS(rows, matches);
}

static void braces_classes_and_negation(void **state G_GNUC_UNUSED)
{
	static const Row rows[] = {
		{ "{x,{src/db/**,y}}", "src/db/a.ts" },
		{ "src/{**,x}", "src/a.ts src/[id].ts" },
		{ "src/{,b}a.ts", "src/a.ts" },
		{ "src/[a,-].ts", "src/a.ts" },
		{ "src/db[!x]a.ts", "src/db/a.ts" },
		{ "\\[id\\].ts", "src/[id].ts" },
		{ "!*.ts", "src/a.ts src/db/a.ts src/[id].ts" },
		{ "![c-a], !a}, !{a", "" },
	};
	CHECK_ROWS(rows, matches);
}

static void hostile_globs_are_matched_or_refused(void **state G_GNUC_UNUSED)
{
	g_autoptr(GString) glob = g_string_new(NULL);
	for (int i = 0; i < 32; i++)
		g_string_append(glob, "{*a,a*}*");
	g_autofree char *name = g_strnfill(255, 'a');
	g_autoptr(PatternList) list = compile(g_string_append(glob, "[b]")->str, NULL);
	assert_null(pattern_list_decide(list, name));

	g_autoptr(GError) error = NULL;
	assert_null(compile(g_string_append(glob, "{a}")->str, &error));
	assert_non_null(error);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(globs_match_a_path_or_a_name),
		cmocka_unit_test(braces_classes_and_negation),
		cmocka_unit_test(hostile_globs_are_matched_or_refused),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
