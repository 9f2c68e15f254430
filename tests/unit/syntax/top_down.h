/* The walk that the last three functions of pattern.h are made for, for one path. */
#pragma once

#include "ctxfs/syntax/pattern.h"

#include <string.h>

static inline const Pattern *match_top_down(const PatternList *list, const char *path)
{
	for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
		g_autofree char *folder = g_strndup(path, slash - path);
		const Pattern *pattern = pattern_list_match_folder(list, folder);
		if (pattern || !pattern_list_may_match_below(list, folder))
			return pattern;
	}
	return pattern_list_match_file(list, path, strlen(path));
}
