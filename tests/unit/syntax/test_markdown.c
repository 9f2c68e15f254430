#include "common.h"
#include "ctxfs/syntax/markdown.h"

static Markdown *parse(const char *input, GError **error)
{
	g_autoptr(GBytes) body = g_bytes_new(input, strlen(input));
	return markdown_parse(body, 1, error);
}

/* Each mention as PATH:LINE, after a word for its kind unless it is an import. */
static char *mentions(const char *input)
{
	static const char *const kinds[] = {
		[MENTION_IMPORT] = "",           [MENTION_PUNCTUATION] = "punctuation ",
		[MENTION_FIRST_CHAR] = "first ", [MENTION_NO_SPACE] = "glued ",
		[MENTION_EMPHASIS] = "split ",
	};
	g_autoptr(Markdown) markdown = parse(input, NULL);
	GString *found = g_string_new("");
	for (guint i = 0; i < markdown->mentions->len; i++) {
		const Mention *mention = markdown->mentions->pdata[i];
		g_autofree char *word = g_strdup_printf("%s%s:%d", kinds[mention->kind],
							mention->path, mention->line);
		add_word(found, word);
	}
	return g_string_free(found, FALSE);
}

static void imports_are_spelled_as_the_client_wants(void **state G_GNUC_UNUSED)
{
	static const Row rows[] = {
		{ "@a @./b @~/c @/d @a", "a:1 ./b:1 ~/c:1 /d:1" },
		{ "@a\\ b.md#part\u3000@docs/한글.md", "a b.md:1 docs/한글.md:1" },
		{ "@a.MD). @b&amp;c @d@e", "a.MD:1 b&amp;c:1 d@e:1" },
		{ "me@a.md \\@b.md &#64;c.md @ d", "" },
		{ "a\\_@b.md **@c.md** `x`@d.md", "b.md:1 c.md:1 d.md:1" },
		{ "\ufeff@a\r\n\r\n@b", "a:1 b:3" },
		{ "[r]: x\na\\\n[b\nc](d) @e", "e:4" },
	};
	CHECK_ROWS(rows, mentions);
}

static void near_misses_say_what_was_meant(void **state G_GNUC_UNUSED)
{
	static const Row rows[] = {
		{ "See @package.json.", "punctuation package.json:1" },
		{ "@문서.md", "first 문서.md:1" },
		{ "(@a.md), \"@b.md\"", "glued a.md:1 glued b.md:1" },
		{ "@d/__init__.py", "d/:1 split d/__init__.py:1" },
		{ "@a\\_b.md", "a:1 split a_b.md:1" },
		{ "@a.md (@a.md) https://host/@b", "a.md:1" },
	};
	CHECK_ROWS(rows, mentions);
}

static void only_prose_imports(void **state G_GNUC_UNUSED)
{
	static const Row rows[] = {
		{ "# @a\n> @b\n\n[@c](@d) ![ @e ](f)", "a:1 b:2 c:4" },
		{ "` @a `\n```\n@b\n```\n\n    @c", "" },
		{ "\ufeff```\n@a\n```", "a:2" },
		{ "a <!-- @b -->\n<div>\n@c\n\n@d", "d:5" },
		{ "<my_rules>\n@a\n</my_rules>", "" },
		{ "a\n  <div>\n  @b", "b:3" },
		{ "<!-- @a\n--> ` @b `", "b:2" },
		{ "> <!-- a -->@b", "b:1" },
		{ "- **@a** ` @b `\n- @c/__d__.py", "b:1 a:1 c/__d__.py:2 c/:2" },
		{ "- a\n  <example>\n  @b", "" },
	};
	CHECK_ROWS(rows, mentions);
}

/* Each row has an answer of its own in some release of cmark, if that is given the source. */
static void every_cmark_gives_the_same_imports(void **state G_GNUC_UNUSED)
{
	static const Row rows[] = {
		{ "a <!-- -- @a ---> <!-->@b `<!--` <!-- <!-- @c -->", "b:1" },
		{ "a <!b @a > <!c1 @b > <!-- <!D @c >", "b:1" },
		{ "<!a\n\n@a\n>\n<!b> @b", "b:5" },
		{ "a\n<search>\n@a\n\n<source> @b", "b:5" },
		{ "€*@a* _@b_😀 😀*@c* d", "a:1 b:1 glued c:1" },
		{ "__@a (_@b_) c__", "a:1 b:1" },
		{ "[a [b](c) [d] e]( @f )", "f:1" },
	};
	CHECK_ROWS(rows, mentions);
}

static char *text(const char *input)
{
	g_autoptr(Markdown) markdown = parse(input, NULL);
	return g_strndup(text_span(markdown->text).data, text_span(markdown->text).length);
}

static void top_level_comments_go(void **state G_GNUC_UNUSED)
{
	static const Row rows[] = {
		{ "a\n<!-- c -->\n\n\nb", "a\nb" },
		{ "   <!--\n\nc\n-->  \n \nb", " \nb" },
		{ "<!-- c --> a <!-- d -->\n\nb", " a \n\nb" },
		{ "- a\n<!-- c -->\n- b", "- a\n- b" },
		{ "a\r\n<!-- c -->\r\nb\rc\r\n", "a\nb\nc\n" },
	};
	CHECK_ROWS(rows, text);
}

static void other_text_is_shared(void **state G_GNUC_UNUSED)
{
	static const char *const inputs[] = {
		"",
		"a <!-- c -->\r\n",
		"a\n  <!-- c -->\n  <!-- d -->",
		"- a\n  <!-- c -->",
		"> <!-- c -->",
		"```\n<!-- c -->\n```",
		"<!-- c",
		"\ufeff<!-- c -->",
		"<a_b>\n<!-- c -->",
	};
	for (size_t i = 0; i < G_N_ELEMENTS(inputs); i++) {
		g_autoptr(GBytes) body = g_bytes_new_static(inputs[i], strlen(inputs[i]));
		g_autoptr(Markdown) markdown = markdown_parse(body, 1, NULL);
		assert_ptr_equal(markdown->text, body);
	}
}

static void lines_count_from_the_first_line(void **state G_GNUC_UNUSED)
{
	g_autoptr(GBytes) body = g_bytes_new_static("\n@a", 3);
	g_autoptr(Markdown) markdown = markdown_parse(body, 5, NULL);
	assert_int_equal(((const Mention *)markdown->mentions->pdata[0])->line, 6);
}

static void assert_refused(const char *input)
{
	g_autoptr(GError) error = NULL;
	assert_null(parse(input, &error));
	assert_true(is_over_limit(error));
}

static void limits_apply_only_where_there_is_something_to_find(void **state G_GNUC_UNUSED)
{
	static const struct {
		const char *unit;
		size_t times;
	} bombs[] = {
		{ "\n", 250000 }, { "- ", 66 }, { ">", 130 }, { "*a", 400001 }, { "![[]()", 8000 }
	};
	for (size_t i = 0; i < G_N_ELEMENTS(bombs); i++) {
		g_autofree char *with_import = repeat("", bombs[i].unit, bombs[i].times, " @a");
		assert_refused(with_import);
		g_autofree char *without = repeat("", bombs[i].unit, bombs[i].times, "");
		g_autoptr(Markdown) markdown = parse(without, NULL);
		assert_non_null(markdown);
	}
}

static void imports_are_limited(void **state G_GNUC_UNUSED)
{
	g_autoptr(GString) input = g_string_new("");
	for (int i = 0; i < 10000; i++)
		g_string_append_printf(input, "@%d ", i);
	g_autoptr(Markdown) markdown = parse(input->str, NULL);
	assert_int_equal(markdown->mentions->len, 10000);
	assert_refused(g_string_append(input, "@more")->str);
}

/* What is found in `text` below `first_line`, which is left out of the description. */
static char *describe_below(const char *first_line, const char *text)
{
	g_autofree char *input = g_strconcat(first_line, text, NULL);
	g_autoptr(Markdown) markdown = parse(input, NULL);
	g_autofree char *found = mentions(input);
	Span kept = text_skip(text_span(markdown->text), strlen(first_line));
	g_autoptr(GPtrArray) comments = markdown_find_comment_lines(text_of(input));
	return g_strdup_printf("%s|%u|%.*s", found, comments->len, (int)kept.length, kept.data);
}

/* After a <?, cmark is given every line, and otherwise only those that can matter. */
static void passing_over_lines_changes_nothing(void **state G_GNUC_UNUSED)
{
	static const char *const starts[] = { "",     "",   "",   "",    " ", "  ",
					      "    ", "\t", "- ", "1. ", "> " };
	static const char *const lines[] = {
		"",      "",      "",          "",           "",
		"",      "words", "words",     "@a",         "x @b",
		"`",     "` @c",  "[x @d][r]", "![ @e ][r]", "[r]: x",
		"[r",    "]: x",  "```",       "````",       "~~~",
		"```\t", "<!--",  "-->",       "a > b",      "<!-- c --> @f",
		"<!-->", "<div>", "<b>",       "<pre>",      "</pre>",
		"<!x",   "<?",    "?>",        "===",        "-",
		"# @g",  "me@h",  "\f",
	};
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	for (int round = 0; round < 20000; round++) {
		g_autoptr(GString) text = g_string_new(NULL);
		for (int left = g_rand_int_range(random, 1, 16); left > 0; left--)
			g_string_append_printf(
				text, "%s%s\n%s",
				starts[g_rand_int_range(random, 0, G_N_ELEMENTS(starts))],
				lines[g_rand_int_range(random, 0, G_N_ELEMENTS(lines))],
				g_rand_int_range(random, 0, 3) ? "" : "\n");
		g_autofree char *in_part = describe_below("words\n\n", text->str);
		g_autofree char *whole = describe_below("<?x?>\n\n", text->str);
		assert_string_equal(in_part, whole);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(imports_are_spelled_as_the_client_wants),
		cmocka_unit_test(near_misses_say_what_was_meant),
		cmocka_unit_test(only_prose_imports),
		cmocka_unit_test(every_cmark_gives_the_same_imports),
		cmocka_unit_test(top_level_comments_go),
		cmocka_unit_test(other_text_is_shared),
		cmocka_unit_test(lines_count_from_the_first_line),
		cmocka_unit_test(limits_apply_only_where_there_is_something_to_find),
		cmocka_unit_test(imports_are_limited),
		cmocka_unit_test(passing_over_lines_changes_nothing),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
