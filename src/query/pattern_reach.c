#include "ctxfs/query/pattern_reach.h"

#include "ctxfs/base/path.h"

typedef struct {
	const char *repository;
	const Decision *rule;
	GArray *reaches;
	GArray *owners; /* for each expanded pattern, the index of its PatternReach */
	bool has_negation;
	GString *path;
} Count;

/* Plans repeat a decision, so it is known by its file and its base. */
static bool is_same_rule(const Decision *one, const Decision *other)
{
	return one->document == other->document && g_strcmp0(one->base, other->base) == 0;
}

static bool gets_rule(const Context *context, const Decision *rule)
{
	for (guint i = 0; i < context->key.matches->len; i++)
		if (is_same_rule(g_array_index(context->key.matches, Match, i).decision, rule))
			return true;
	return false;
}

static void count_file(const char *path, const Context *context, void *data)
{
	Count *count = data;
	bool gets = gets_rule(context, count->rule);
	if (!gets && !count->has_negation)
		return;
	g_string_printf(count->path, "%s/%s", count->repository[1] ? count->repository : "", path);
	const char *relative = path_below(count->rule->base, count->path->str);
	const PatternList *patterns = count->rule->document->paths;
	bool is_taken_in = false; /* by a pattern so far */
	guint counted = G_MAXUINT;
	for (size_t i = 0; relative && i < pattern_list_length(patterns); i++) {
		const Pattern *pattern = pattern_list_get(patterns, i);
		guint owner = g_array_index(count->owners, guint, i);
		if (owner == counted || !pattern_matches(pattern, relative))
			continue;
		is_taken_in |= !pattern->negated;
		if (pattern->negated ? is_taken_in && !gets : gets) {
			g_array_index(count->reaches, PatternReach, owner).files++;
			counted = owner;
		}
	}
}

GArray *pattern_reach_find(const Survey *survey, const Decision *rule, GError **error)
{
	g_autoptr(GArray) reaches = g_array_new(FALSE, FALSE, sizeof(PatternReach));
	g_autoptr(GArray) owners = g_array_new(FALSE, FALSE, sizeof(guint));
	g_autoptr(GString) path = g_string_new(NULL);
	Count count = { survey->options->repository, rule, reaches, owners, false, path };
	const PatternList *patterns = rule->document->paths;
	for (size_t i = 0; i < pattern_list_length(patterns); i++) {
		const Pattern *pattern = pattern_list_get(patterns, i);
		if (i == 0 ||
		    pattern->range.start != pattern_list_get(patterns, i - 1)->range.start)
			g_array_append_vals(
				reaches, &(PatternReach){ pattern->range, pattern->negated, 0 }, 1);
		g_array_append_vals(owners, &(guint){ reaches->len - 1 }, 1);
		count.has_negation |= pattern->negated;
	}
	return survey_run(survey, count_file, &count, error) ? g_steal_pointer(&reaches) : NULL;
}
