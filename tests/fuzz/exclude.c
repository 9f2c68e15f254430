/* The input is a glob, a line feed and a path. */
#include "ctxfs/syntax/exclude.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	g_autofree char *input = g_strndup((const char *)data, size);
	g_auto(GStrv) lines = g_strsplit(input ? input : "", "\n", 3);
	if (g_strv_length(lines) < 2)
		return 0;

	g_autoptr(GError) error = NULL;
	g_autoptr(Exclude) exclude = exclude_new(lines[0], &error);
	g_assert_true(!exclude != !error);
	if (!exclude)
		return 0;
	g_assert_true(exclude_matches(exclude, lines[0]));

	/* A glob and its negation never both match. */
	g_autofree char *path = g_strconcat("/", lines[1], NULL);
	g_autofree char *negated = g_strconcat("!", lines[0], NULL);
	g_autoptr(Exclude) opposite = exclude_new(negated, NULL);
	if (exclude_matches(exclude, path) && opposite && lines[0][0] == '*')
		g_assert_false(exclude_matches(opposite, path));
	return 0;
}
