/*
 * The input is used twice. As a glob, a line feed and a path, it may be anything. Then its bytes
 * choose the parts of a tame glob, whose answers the C library's fnmatch() must confirm.
 */
#include "ctxfs/syntax/exclude.h"
#include "fuzz.h"

#include <fnmatch.h>

enum {
	MAX_PARTS = 12
};

static const struct {
	const char *ours;
	const char *libc;
} parts[] = {
	{ "a", "a" },           { "b", "b" },
	{ ".", "." },           { "*", "*" },
	{ "?", "?" },           { "/", "/" },
	{ "/**/", "/**/" },     { "[ab]", "[ab]" },
	{ "[^a]", "[!a]" },     { "{a,ab}", "@(a|ab)" },
	{ "+(a|b)", "+(a|b)" }, { "/*/", "/*/" },
};

/* Matches name by name. `**` takes any number of names, but at the end and after a star not none.
 */
static bool names_match(char **globs, char **names, bool after_star)
{
	if (!*globs)
		return !*names;
	if (!g_str_equal(*globs, "**"))
		return *names && fnmatch(*globs, *names, FNM_EXTMATCH) == 0 &&
		       names_match(globs + 1, names + 1, g_str_has_suffix(*globs, "*"));
	if (!globs[1])
		return *names || !after_star;
	return names_match(globs + 1, names, true) ||
	       (*names && names_match(globs, names + 1, true));
}

/* Checks every path of up to `depth` more names below `folder`. */
static void check_paths(const Exclude *exclude, char **globs, bool negated, const char *folder,
			int depth)
{
	static const char *const choices[] = { "a", "b", "ab", ".a" };
	for (size_t i = 0; depth && i < G_N_ELEMENTS(choices); i++) {
		g_autofree char *path = g_strconcat(folder, "/", choices[i], NULL);
		g_auto(GStrv) names = g_strsplit(path, "/", -1);
		g_assert_true(exclude_matches(exclude, path) ==
			      (names_match(globs, names, false) != negated));
		check_paths(exclude, globs, negated, path, depth - 1);
	}
}

static void check_tame(const uint8_t *data, size_t size)
{
	bool negated = data[0] & 1;
	g_autoptr(GString) ours = g_string_new(data[0] & 2 ? "**/" : "/");
	g_autoptr(GString) libc = g_string_new(ours->str);
	for (size_t i = 1; i < MIN(size, MAX_PARTS); i++) {
		size_t part = data[i] % G_N_ELEMENTS(parts);
		char last = ours->str[ours->len - 1];
		bool repeats = text_is_one_of(last, "/*") && parts[part].ours[0] == last;
		g_string_append(ours, parts[part].ours + repeats);
		g_string_append(libc, parts[part].libc + repeats);
	}
	if (ours->str[ours->len - 1] == '/') {
		g_string_append(ours, "**");
		g_string_append(libc, "**");
	}

	g_autoptr(Exclude) exclude =
		exclude_new(g_string_prepend(ours, negated ? "!" : "")->str, NULL);
	g_auto(GStrv) globs = g_strsplit(libc->str, "/", -1);
	check_paths(exclude, globs, negated, "", 3);
}

static void check_wild(const uint8_t *data, size_t size)
{
	g_autofree char *input = g_strndup((const char *)data, size);
	g_auto(GStrv) lines = g_strsplit(input, "\n", 3);
	if (g_strv_length(lines) < 2)
		return;

	g_autoptr(GError) error = NULL;
	g_autoptr(Exclude) exclude = exclude_new(lines[0], &error);
	g_assert_true(!exclude != !error);
	if (!exclude)
		return;

	/* A glob and its negation never both match. */
	g_autofree char *path = g_strconcat("/", lines[1], NULL);
	g_autofree char *negated = g_strconcat("!", lines[0], NULL);
	g_autoptr(Exclude) opposite = exclude_new(negated, NULL);
	if (exclude_matches(exclude, path) && opposite && lines[0][0] == '*')
		g_assert_false(exclude_matches(opposite, path));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	if (size) {
		check_wild(data, size);
		check_tame(data, size);
	}
	return 0;
}
