#include "common.h"
#include "ctxfs/syntax/exclude.h"

/* Which of some files in /r the glob matches. */
static char *matches(const char *glob)
{
	static const char *const names[] = { "a.md",   "b.md",   "ab.md",   "2.md",
					     "!.md",   "{a}.md", ".d/a.md", "d/e/a.md",
					     "[id]/x", "(g)/x",  "g/x",     "d/x" };
	g_autoptr(Exclude) exclude = exclude_new(glob, NULL);
	GString *found = g_string_new("");
	for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
		g_autofree char *path = g_strconcat("/r/", names[i], NULL);
		if (exclude_matches(exclude, path))
			add_word(found, names[i]);
	}
	return g_string_free(found, FALSE);
}

static void globs_match_whole_paths(void **state G_GNUC_UNUSED)
{
	static const Row rows[] = {
		{ "**/a.md", "a.md .d/a.md d/e/a.md" },
		{ "/r/*/a.md", ".d/a.md" },
		{ "/r/d/**", "d/e/a.md d/x" },
		{ "/r/a.md/**", "a.md" },
		{ "/r/d/**.md", "" },
		{ "**/??.md", "ab.md" },
		{ "**/A.md", "" },
		{ "**/d", "" },
		{ "a.md", "" },
		{ "~/**", "" },
		{ "**\\d\\x", "d/x" },
		{ "!**/*.md", "[id]/x (g)/x g/x d/x" },
	};
	CHECK_ROWS(rows, matches);
}

static void braces_classes_and_groups(void **state G_GNUC_UNUSED)
{
	static const Row rows[] = {
		{ "/r/{a,{b,ab}}.md", "a.md b.md ab.md" },
		{ "/r/{3..1}.md", "2.md" },
		{ "**/{a}.md", "{a}.md" },
		{ "**/{a*", "" },
		{ "/r/[^a].md", "b.md 2.md !.md" },
		{ "/r/[!a].md", "a.md !.md" },
		{ "/r/[[:digit:]].md", "2.md" },
		{ "/r/[b-a].md", "" },
		{ "**/[id]/x", "[id]/x d/x" },
		{ "**/(g)/x", "g/x" },
		{ "/r/(g)/x", "(g)/x g/x" },
		{ "/r/@(a|b).md", "a.md b.md" },
		{ "/r/+(a|b).md", "a.md b.md ab.md" },
		{ "/r/?(a)b.md", "b.md ab.md" },
		{ "/r/!(a).md", "b.md 2.md !.md {a}.md" },
	};
	CHECK_ROWS(rows, matches);
}

static void stars_do_not_backtrack(void **state G_GNUC_UNUSED)
{
	g_autofree char *glob = repeat("/", "*a", 100, "b");
	g_autofree char *miss = repeat("/", "a", 200, "");
	g_autofree char *hit = repeat("/", "a", 200, "b");
	g_autoptr(Exclude) exclude = exclude_new(glob, NULL);
	assert_false(exclude_matches(exclude, miss));
	assert_true(exclude_matches(exclude, hit));
	assert_false(exclude_matches(exclude, "/\xff"));
}

static void assert_refused(const char *unit, size_t times)
{
	g_autofree char *glob = repeat("/", unit, times, "");
	g_autoptr(GError) error = NULL;
	assert_null(exclude_new(glob, &error));
	assert_true(is_over_limit(error));
}

static void globs_are_limited(void **state G_GNUC_UNUSED)
{
	assert_refused("a", 4096);
	assert_refused("*a", 129);
	assert_refused("!(a)", 5);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(globs_match_whole_paths),
		cmocka_unit_test(braces_classes_and_groups),
		cmocka_unit_test(stars_do_not_backtrack),
		cmocka_unit_test(globs_are_limited),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
