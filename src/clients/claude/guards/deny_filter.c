#include "deny_filter.h"

#include "ctxfs/base/path.h"
#include "ctxfs/engine/any_name.h"

#include <string.h>

struct DenyFilter {
	GPtrArray *suspects; /* of PathPattern */
	bool suspects_all;
};

static bool is_read_denial(const PermissionRule *rule)
{
	return rule->shown.effect == EFFECT_DENY && rule->tools & TOOL_BIT(TOOL_READ) &&
	       !rule->negated;
}

static bool is_simple(const PermissionRule *rule, const char *folder)
{
	const PathPattern *pattern = &rule->pattern;
	return pattern->patterns && !(pattern->other_bases && pattern->other_bases->len) &&
	       path_below(pattern->base, folder);
}

/* Keeps `pattern`, which matches no folder above `folder`, if it can match a file in that. */
static void descend(DenyFilter *filter, const PathPattern *pattern, const char *folder)
{
	const char *relative = path_below(pattern->base, folder);
	if (*relative && pattern_list_match_folder(pattern->patterns, relative))
		filter->suspects_all = true;
	else if (!*relative || pattern_list_may_match_below(pattern->patterns, relative))
		g_ptr_array_add(filter->suspects, (void *)pattern);
}

static void add_rules(DenyFilter *filter, const Permissions *permissions, const char *folder)
{
	g_autofree char *any_file = path_join(folder, ANY_NAME);
	for (guint i = 0; i < permissions->len; i++) {
		const PermissionRule *rule = &g_array_index(permissions, PermissionRule, i);
		if (!is_read_denial(rule))
			continue;
		if (is_simple(rule, folder) && !path_pattern_matches(&rule->pattern, any_file))
			descend(filter, &rule->pattern, folder);
		else if (rule->is_bare || path_below(rule->pattern.base, folder) ||
			 path_below(folder, rule->pattern.base) || rule->pattern.other_bases)
			filter->suspects_all = true;
	}
}

DenyFilter *deny_filter_new(const Permissions *permissions, const DenyFilter *above,
			    const char *folder)
{
	DenyFilter *filter = g_new(DenyFilter, 1);
	*filter = (DenyFilter){ g_ptr_array_new(), above && above->suspects_all };
	if (!above)
		add_rules(filter, permissions, folder);
	for (guint i = 0; above && i < above->suspects->len && !filter->suspects_all; i++)
		descend(filter, above->suspects->pdata[i], folder);
	return filter;
}

void deny_filter_free(DenyFilter *filter)
{
	g_ptr_array_unref(filter->suspects);
	g_free(filter);
}

bool deny_filter_may_deny(const DenyFilter *filter, const char *path)
{
	for (guint i = 0; i < filter->suspects->len && !filter->suspects_all; i++) {
		const PathPattern *pattern = filter->suspects->pdata[i];
		const char *relative = path_below(pattern->base, path);
		if (pattern_list_match_file(pattern->patterns, relative, strlen(relative)))
			return true;
	}
	return filter->suspects_all;
}
