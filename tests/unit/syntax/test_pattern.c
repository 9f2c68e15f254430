#include "common.h"
#include "ctxfs/syntax/pattern_index.h"
#include "top_down.h"

static PatternList *compile(const char *paths, GError **error)
{
	g_autofree char *text = g_strdup(paths);
	return pattern_list_new(&(YamlValue){ .type = YAML_VALUE_STRING, .text = text }, error);
}

static bool list_matches(const PatternList *list, const char *path)
{
	const Pattern *decider = pattern_list_decide(list, path);
	return decider && !decider->negated;
}

/* Which of some files a `paths` string matches. */
static char *matches(const char *paths)
{
	static const char *const files[] = { "a.ts",   "src/a.ts", "src/db/b.c", "lib/src/1.c",
					     "lib/db", "[id]/É",   "😀" };
	g_autoptr(PatternList) list = compile(paths, NULL);
	GString *found = g_string_new(list ? "" : "unscoped");
	for (size_t i = 0; list && i < G_N_ELEMENTS(files); i++) {
		if (list_matches(list, files[i]))
			add_word(found, files[i]);
	}
	return g_string_free(found, FALSE);
}

static void lists_match_as_gitignore_files(void **state G_GNUC_UNUSED)
{
	static const Row rows[] = {
		{ "*.TS", "a.ts src/a.ts" },
		{ "/*.ts", "a.ts" },
		{ "src/**", "src/a.ts src/db/b.c lib/src/1.c" },
		{ "src/*", "src/a.ts src/db/b.c" },
		{ "src/**/", "src/a.ts src/db/b.c" },
		{ "src/**/*.c", "src/db/b.c" },
		{ "db", "src/db/b.c lib/db" },
		{ "db/", "src/db/b.c" },
		{ "**/**/a.ts", "src/a.ts" },
		{ "./src/**, /, #a.ts", "" },
		{ "*.c, !b.c", "lib/src/1.c" },
		{ "/src/**, !src/db/**", "src/a.ts src/db/b.c" },
		{ "src/*, !src/db", "src/a.ts" },
		{ "*.ts, !", "" },
		{ "**, /**, ", "unscoped" },
	};
	CHECK_ROWS(rows, matches);
}

static void classes_and_escapes_are_a_regexs(void **state G_GNUC_UNUSED)
{
	static const Row rows[] = {
		{ "[id]/*", "" },
		{ "\\[id]/é", "[id]/É" },
		{ "[A-B].*", "a.ts src/a.ts src/db/b.c" },
		{ "[!a].*", "a.ts src/a.ts" },
		{ "[z-ab].c", "src/db/b.c" },
		{ "src[/]a.ts", "src/a.ts" },
		{ "[a.ts", "" },
		{ "[src/*", "src/a.ts src/db/b.c" },
		{ "[src/**/*", "" },
		{ "\\d.c", "lib/src/1.c" },
		{ "\\D.c", "src/db/b.c" },
		{ "/\\ba\\b.ts", "a.ts" },
		{ "/?", "" },
		{ "/??", "😀" },
	};
	CHECK_ROWS(rows, matches);
}

static char *expansions(const char *paths)
{
	g_autoptr(PatternList) list = compile(paths, NULL);
	GString *found = g_string_new("");
	for (size_t i = 0; i < pattern_list_length(list); i++)
		add_word(found, pattern_list_get(list, i)->expanded);
	return g_string_free(found, FALSE);
}

static void braces_expand_in_order(void **state G_GNUC_UNUSED)
{
	static const Row rows[] = {
		{ "{a,b}/{c, d}/**, e", "a/c/** a/d/** b/c/** b/d/** e" },
		{ "x{,{a},b{c,d}}", "x xa xbc xbd" },
		{ "{1..3}", "1..3" },
		{ "{}{a,b}", "{}{a,b}" },
		{ "{a,b", "{a,b" },
		{ "a},b", "a},b" },
	};
	CHECK_ROWS(rows, expansions);
}

static void expansion_has_a_budget(void **state G_GNUC_UNUSED)
{
	g_autofree char *paths = repeat("", "{0,1,2,3,4,5,6,7,8,9}", 3, ", {x,y}, z");
	g_autoptr(PatternList) list = compile(paths, NULL);
	assert_int_equal(pattern_list_length(list), 1002);
	assert_true(list_matches(list, "042") && list_matches(list, "z"));
	assert_false(list_matches(list, "x"));
}

static void flaws_are_named(void **state G_GNUC_UNUSED)
{
	static const struct {
		const char *text;
		PatternFlaw flaw;
		bool anchored;
	} rows[] = {
		{ "src/**", PATTERN_SOUND, false },
		{ "**/a/b", PATTERN_SOUND, false },
		{ "app/(shop)/\\[id\\]", PATTERN_SOUND, true },
		{ "!./a", PATTERN_NOT_RELATIVE, true },
		{ "#a", PATTERN_COMMENT, false },
		{ "/[a", PATTERN_BAD_CLASS, true },
		{ "[^a]", PATTERN_NEGATED_CLASS, false },
		{ "src\\db", PATTERN_REGEX_ESCAPE, false },
		{ "*.+(a|b)", PATTERN_EXTGLOB, false },
		{ "*.{a,b", PATTERN_LITERAL_BRACES, false },
	};
	for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
		g_autoptr(PatternList) list = compile(rows[i].text, NULL);
		const Pattern *pattern = pattern_list_get(list, 0);
		if (pattern->flaw != rows[i].flaw || pattern->anchored != rows[i].anchored)
			fail_msg("'%s' has flaw %d, anchored %d", rows[i].text, pattern->flaw,
				 pattern->anchored);
	}
}

static void the_decider_is_named(void **state G_GNUC_UNUSED)
{
	g_autoptr(PatternList) list = compile("src/*.{c,h}, src/*/, !src/gen", NULL);
	assert_string_equal(pattern_list_decide(list, "src/a.h")->written, "src/*.{c,h}");
	assert_string_equal(pattern_list_decide(list, "src/gen/a")->written, "!src/gen");
	assert_null(pattern_list_decide(list, "lib/\xff"));
	assert_true(pattern_matches(pattern_list_get(list, 2), "src/gen/a"));
}

static void a_single_pattern_is_taken_whole(void **state G_GNUC_UNUSED)
{
	g_autoptr(PatternList) braces = pattern_list_new_single("{a,b}/**");
	assert_true(list_matches(braces, "x/{a,b}/c"));
	assert_false(list_matches(braces, "a/c"));
	g_autoptr(PatternList) everything = pattern_list_new_single("**");
	assert_true(list_matches(everything, "a/c"));
}

static void folders_that_cannot_match_are_pruned(void **state G_GNUC_UNUSED)
{
	g_autoptr(PatternList) list = compile("pkg/*/mod/**, app/web/**/*.ts, !*.c", NULL);
	static const char *const open[] = { "", "pkg", "pkg/a", "APP", "app/web", "app/web/a/b" };
	static const char *const shut[] = { "lib", "pk", "pkgs", "pkg/a/other", "app/webs" };
	for (size_t i = 0; i < G_N_ELEMENTS(open); i++)
		assert_true(pattern_list_may_match_below(list, open[i]));
	for (size_t i = 0; i < G_N_ELEMENTS(shut); i++)
		assert_false(pattern_list_may_match_below(list, shut[i]));
}

static char *random_text(GRand *random, const char *const *pieces, int count, const char *glue)
{
	GString *text = g_string_new("");
	for (int left = g_rand_int_range(random, 1, 6); left > 0; left--)
		g_string_append_printf(text, "%s%s", pieces[g_rand_int_range(random, 0, count)],
				       left > 1 ? glue : "");
	return g_string_free(text, FALSE);
}

static char *random_path(GRand *random)
{
	static const char *const names[] = { "a", "b", "ab", "A.b", "é" };
	return random_text(random, names, G_N_ELEMENTS(names), "/");
}

static void top_down_matching_agrees_with_deciding(void **state G_GNUC_UNUSED)
{
	static const char *const pieces[] = { "a",   "b", "É",    ".",   "/",   "/", "*", "**",
					      "**/", "?", "[a/]", "\\W", "\\b", ",", ",!" };
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	int hits = 0;
	for (int round = 0; round < 20000; round++) {
		g_autofree char *paths = random_text(random, pieces, G_N_ELEMENTS(pieces), "");
		g_autofree char *path = random_path(random);
		g_autoptr(PatternList) list = compile(paths, NULL);
		if (!list)
			continue;
		const Pattern *expected =
			list_matches(list, path) ? pattern_list_decide(list, path) : NULL;
		if (match_top_down(list, path) != expected)
			fail_msg("'%s' disagrees on '%s'", paths, path);
		hits += expected != NULL;
	}
	assert_true(hits > 1000);
}

/* What the index says of the file `path`. It starts at the folder of the first `length` bytes. */
static GArray *ask_index(const GArray *lists, const char *path, size_t length,
			 const PatternFolder *other)
{
	g_autofree char *start = g_strndup(path, length);
	g_autoptr(PatternFolder) folder = pattern_folder_new(lists, start, other);
	for (const char *slash = path + length; (slash = strchr(slash + 1, '/'));) {
		g_autofree char *next = g_strndup(path, slash - path);
		g_autoptr(PatternFolder) above = folder;
		folder = pattern_folder_enter(above, next);
	}
	return g_array_copy((GArray *)pattern_folder_match(folder, path));
}

/* Returns how many of `lists` match. */
static guint compare_with_deciding(const GArray *lists, const char *path, const GArray *hits)
{
	guint found = 0;
	for (guint i = 0; i < lists->len; i++) {
		BasedList list = g_array_index(lists, BasedList, i);
		const char *relative = path + list.base_length + 1;
		if (!list_matches(list.patterns, relative))
			continue;
		assert_true(found < hits->len);
		PatternHit hit = g_array_index(hits, PatternHit, found++);
		assert_int_equal(hit.list, i);
		assert_ptr_equal(hit.pattern, pattern_list_decide(list.patterns, relative));
	}
	assert_int_equal(hits->len, found);
	return found;
}

static void the_index_agrees_with_deciding(void **state G_GNUC_UNUSED)
{
	static const char *const pieces[] = { "src", "Test", ".tsx", "a",   "É",    "/", "/", "*",
					      "**",  "**/",  "?",    "\\b", "[a/]", ",", ",!" };
	static const char *const names[] = {
		"src", "SRC", "test", "a", "a.tsx", "srctest.tsx", "é"
	};
	static const size_t bases[] = { 0, sizeof("/src") - 1, sizeof("/src/a") - 1 };
	g_autoptr(GRand) random = g_rand_new_with_seed(3);
	guint matched = 0;
	for (int round = 0; round < 200; round++) {
		g_autoptr(GPtrArray) owned =
			g_ptr_array_new_with_free_func((GDestroyNotify)pattern_list_free);
		g_autoptr(GArray) lists = g_array_new(FALSE, FALSE, sizeof(BasedList));
		for (int i = 0; i < round; i++) {
			g_autofree char *head =
				random_text(random, pieces, G_N_ELEMENTS(pieces), "");
			g_autofree char *tail =
				random_text(random, pieces, G_N_ELEMENTS(pieces), "");
			g_autofree char *paths = g_strconcat(head, i % 2 ? ",!" : ",", tail, NULL);
			BasedList list = { compile(paths, NULL), bases[i % G_N_ELEMENTS(bases)] };
			g_ptr_array_add(owned, (void *)list.patterns);
			if (list.patterns)
				g_array_append_val(lists, list);
		}
		g_autoptr(PatternFolder) other = pattern_folder_new(lists, "/src/a/test", NULL);
		for (int i = 0; i < 20; i++) {
			g_autofree char *rest =
				random_text(random, names, G_N_ELEMENTS(names), "/");
			g_autofree char *path = g_strconcat("/src/a/", rest, NULL);
			size_t length = i % 2 ? bases[2] : (size_t)(strrchr(path, '/') - path);
			g_autoptr(GArray) hits = ask_index(lists, path, length, i ? other : NULL);
			matched += compare_with_deciding(lists, path, hits);
		}
	}
	assert_true(matched > 10000);
}

/* A plain model: whether `pattern`, a name at a time, matches the start of `path`. */
static bool model_matches(char **pattern, char **path)
{
	if (!*pattern || !*path)
		return !*pattern;
	if (strcmp(*pattern, "**") == 0)
		return model_matches(pattern + 1, path) || model_matches(pattern, path + 1);
	return g_pattern_match_simple(*pattern, *path) && model_matches(pattern + 1, path + 1);
}

static void anchored_patterns_agree_with_a_plain_model(void **state G_GNUC_UNUSED)
{
	static const char *const names[] = { "b",    "*",      "*b",  "?", "**/b",
					     "**/*", "**/*.b", "*.*", "é" };
	g_autoptr(GRand) random = g_rand_new_with_seed(2);
	int hits = 0;
	for (int round = 0; round < 20000; round++) {
		g_autofree char *relative = random_text(random, names, G_N_ELEMENTS(names), "/");
		g_autofree char *paths = g_strconcat("/", relative, NULL);
		g_autofree char *path = random_path(random);
		g_auto(GStrv) pattern_names = g_strsplit(relative, "/", -1);
		g_auto(GStrv) path_names = g_strsplit(path, "/", -1);
		g_autoptr(PatternList) list = compile(paths, NULL);
		bool expected = model_matches(pattern_names, path_names);
		if (list_matches(list, path) != expected)
			fail_msg("'%s' disagrees on '%s'", paths, path);
		hits += expected;
	}
	assert_true(hits > 1000);
}

static void stars_do_not_backtrack(void **state G_GNUC_UNUSED)
{
	g_autofree char *paths = repeat("", "*a", 200, "b*");
	g_autofree char *miss = repeat("", "a", 250, "");
	g_autofree char *hit = repeat("", "a", 250, "b");
	g_autoptr(PatternList) list = compile(paths, NULL);
	assert_false(list_matches(list, miss));
	assert_true(list_matches(list, hit));
}

static void bombs_are_over_the_limit(void **state G_GNUC_UNUSED)
{
	g_autofree char *many = repeat("", "{a,b}", 9, "");
	char *bombs[] = {
		repeat("", "a", 4097, ""),
		repeat("", "{a,b}", 33, ""),
		repeat("", "a,", 4097, ""),
		repeat(many, "a", 600, ""),
	};
	for (size_t i = 0; i < G_N_ELEMENTS(bombs); i++) {
		g_autofree char *bomb = bombs[i];
		g_autoptr(GError) error = NULL;
		assert_null(compile(bomb, &error));
		assert_true(is_over_limit(error));
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(lists_match_as_gitignore_files),
		cmocka_unit_test(classes_and_escapes_are_a_regexs),
		cmocka_unit_test(braces_expand_in_order),
		cmocka_unit_test(expansion_has_a_budget),
		cmocka_unit_test(flaws_are_named),
		cmocka_unit_test(the_decider_is_named),
		cmocka_unit_test(a_single_pattern_is_taken_whole),
		cmocka_unit_test(folders_that_cannot_match_are_pruned),
		cmocka_unit_test(top_down_matching_agrees_with_deciding),
		cmocka_unit_test(the_index_agrees_with_deciding),
		cmocka_unit_test(anchored_patterns_agree_with_a_plain_model),
		cmocka_unit_test(stars_do_not_backtrack),
		cmocka_unit_test(bombs_are_over_the_limit),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
