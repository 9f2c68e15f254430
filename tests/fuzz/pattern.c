/* The input is a `paths` string, a line feed and a path. */
#include "../unit/syntax/top_down.h"
#include "fuzz.h"

static void check_list(const PatternList *list, const char *path)
{
	const Pattern *decider = pattern_list_decide(list, path);
	g_assert_true(!decider || pattern_matches(decider, path));
	g_assert_true(match_top_down(list, path) ==
		      (decider && !decider->negated ? decider : NULL));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	g_autofree char *input = g_strndup((const char *)data, size);
	g_auto(GStrv) lines = g_strsplit(input ? input : "", "\n", 3);
	if (g_strv_length(lines) < 2)
		return 0;
	g_autofree char *absolute = g_canonicalize_filename(lines[1], "/");
	const char *path = g_path_skip_root(absolute);
	if (!*path)
		return 0;

	g_autofree char *paths = g_utf8_make_valid(lines[0], -1);
	g_autoptr(PatternList) list =
		pattern_list_new(&(YamlValue){ .type = YAML_VALUE_STRING, .text = paths }, NULL);
	if (list)
		check_list(list, path);
	g_autoptr(PatternList) exact = pattern_list_new_exact(
		&(YamlValue){ .type = YAML_VALUE_STRING, .text = paths }, NULL);
	if (exact)
		check_list(exact, path);
	g_autoptr(PatternList) single = pattern_list_new_single(lines[0]);
	check_list(single, path);
	return 0;
}
