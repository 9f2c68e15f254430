/* Spares a survey of many files the full check of each against every deny rule. */
#include "../../../engine/folder_state.h"

#include "ctxfs/base/path.h"

#include <string.h>

static bool is_read_denial(const PermissionRule *rule)
{
	return rule->effect == EFFECT_DENY && rule->tools & TOOL_BIT(TOOL_READ) && !rule->negated;
}

static bool is_simple(const PermissionRule *rule, const char *folder)
{
	const PathPattern *pattern = &rule->pattern;
	return pattern->patterns && !(pattern->other_bases && pattern->other_bases->len) &&
	       path_below(pattern->base, folder);
}

/*
 * Keeps `pattern` if it can match a file in `folder`, given that it matches no folder above that.
 */
static void descend(ReadScreen *screen, const PathPattern *pattern, const char *folder)
{
	const char *relative = path_below(pattern->base, folder);
	if (*relative && pattern_list_match_folder(pattern->patterns, relative))
		screen->suspects_all = true;
	else if (!*relative || pattern_list_may_match_below(pattern->patterns, relative))
		g_ptr_array_add(screen->suspects, (void *)pattern);
}

ReadScreen read_screen_new(const Permissions *permissions, const char *folder)
{
	ReadScreen screen = { g_ptr_array_new(), false };
	g_autofree char *any_file = path_join(folder, "\x01");
	for (guint i = 0; i < permissions->len; i++) {
		const PermissionRule *rule = &g_array_index(permissions, PermissionRule, i);
		if (!is_read_denial(rule))
			continue;
		if (is_simple(rule, folder) && !path_pattern_matches(&rule->pattern, any_file))
			descend(&screen, &rule->pattern, folder);
		else if (rule->is_bare || path_below(rule->pattern.base, folder) ||
			 path_below(folder, rule->pattern.base) || rule->pattern.other_bases)
			screen.suspects_all = true;
	}
	return screen;
}

ReadScreen read_screen_below(const ReadScreen *above, const char *folder)
{
	ReadScreen screen = { g_ptr_array_new(), above->suspects_all };
	for (guint i = 0; i < above->suspects->len && !screen.suspects_all; i++)
		descend(&screen, above->suspects->pdata[i], folder);
	return screen;
}

bool read_screen_suspects(const ReadScreen *screen, const char *path)
{
	for (guint i = 0; i < screen->suspects->len && !screen->suspects_all; i++) {
		const PathPattern *pattern = screen->suspects->pdata[i];
		const char *relative = path_below(pattern->base, path);
		if (pattern_list_match_file(pattern->patterns, relative, strlen(relative)))
			return true;
	}
	return screen->suspects_all;
}
