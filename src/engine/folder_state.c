#include "folder_state.h"

#include "../clients/claude/pass.h"
#include "ctxfs/base/path.h"

#include <string.h>

Plan *plan_new(GPtrArray *decisions)
{
	Plan *plan = g_rc_box_new(Plan);
	plan->decisions = decisions;
	plan->folders = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	plan->by_file = g_hash_table_new(g_str_hash, g_str_equal);
	for (guint i = 0; i < decisions->len; i++) {
		Decision *decision = decisions->pdata[i];
		if (!decision_is_layer(decision))
			continue;
		g_hash_table_insert(plan->by_file, (char *)decision->file, decision);
		g_hash_table_add(plan->folders, g_path_get_dirname(decision->file));
	}
	return plan;
}

Plan *plan_ref(Plan *plan)
{
	return g_rc_box_acquire(plan);
}

static void plan_clear(void *data)
{
	Plan *plan = data;
	g_hash_table_unref(plan->by_file);
	g_hash_table_unref(plan->folders);
	g_ptr_array_unref(plan->decisions);
}

void plan_unref(Plan *plan)
{
	g_rc_box_release_full(plan, plan_clear);
}

/* Takes `candidate` one folder down, to `folder`. Returns whether it can still match. */
static bool descend(Match *candidate, const char *folder)
{
	if (candidate->pattern)
		return true;
	const PatternList *paths = candidate->decision->document->paths;
	const char *relative = path_below(candidate->decision->base, folder);
	if (!relative || !*relative)
		return true;
	candidate->pattern = pattern_list_match_folder(paths, relative);
	return candidate->pattern || pattern_list_may_match_below(paths, relative);
}

static void inherit_plan(Place *place)
{
	const GArray *above = place->parent->candidates;
	place->plan = plan_ref(place->parent->plan);
	for (guint i = 0; i < above->len; i++) {
		Match candidate = g_array_index(above, Match, i);
		if (descend(&candidate, place->path))
			g_array_append_val(place->candidates, candidate);
	}
}

static void find_candidates(Place *place)
{
	g_autoptr(GPtrArray) chain = path_chain(place->path);
	for (guint i = 0; i < place->plan->decisions->len; i++) {
		Match candidate = { place->plan->decisions->pdata[i], NULL };
		bool possible = candidate.decision->base &&
				path_below(candidate.decision->base, place->path);
		for (guint depth = 0; possible && depth < chain->len; depth++)
			possible = descend(&candidate, chain->pdata[depth]);
		if (possible)
			g_array_append_val(place->candidates, candidate);
	}
}

static void make_plan(Place *place, Launch *launch, Source *source)
{
	g_autoptr(GPtrArray) folders = g_ptr_array_new();
	for (const Place *at = place; at->parent; at = at->parent)
		if (at->matters)
			g_ptr_array_insert(folders, 0, at->path);
	place->plan = plan_new(access_decide(launch, source, place->path, folders));

	find_candidates(place);
}

Place *place_new(Launch *launch, Source *source, const Place *parent, const char *path)
{
	Place *place = g_new0(Place, 1);
	place->parent = parent;
	place->path = g_strdup(path);
	place->candidates = g_array_new(FALSE, FALSE, sizeof(Match));

	SourceNotes *outer_notes = source_take_notes(source, &place->notes);
	const SourceFile *found = source_find_any(source, path);
	bool exists = found->type == SOURCE_FOLDER;
	bool is_nested = parent && path_below(parent->path, path);
	place->real = exists || !is_nested ? g_strdup(exists ? found->path : path)
					   : path_join(parent->real, path_name(path));
	place->is_behind_link = strcmp(place->real, path) != 0;
	place->is_outside = !is_in_working_folder(launch->options, path);
	place->matters = is_nested && exists && access_folder_matters(source, place->real);
	if (parent &&
	    !is_nested) { /* in an added folder, for which only the rules above it can load */
		place->plan = plan_ref(parent->plan);
		find_candidates(place);
	} else if (parent && !place->matters && !access_is_worktree(path)) {
		inherit_plan(place);
	} else {
		make_plan(place, launch, source);
	}
	place->screen = is_nested ? read_screen_below(&parent->screen, path)
				  : read_screen_new(launch->permissions, path);
	place->holds_layers = g_hash_table_contains(place->plan->folders, path);
	source_take_notes(source, outer_notes);
	return place;
}

void place_free(Place *place)
{
	source_notes_clear(&place->notes);
	g_array_unref(place->candidates);
	g_ptr_array_unref(place->screen.suspects);
	plan_unref(place->plan);
	g_free(place->real);
	g_free(place->path);
	g_free(place);
}

static const Pattern *match_file(const Decision *decision, const char *path, size_t length)
{
	const char *relative = path + (decision->base[1] ? strlen(decision->base) : 0) + 1;
	return pattern_list_match_file(decision->document->paths, relative,
				       path + length - relative);
}

void place_match_file(const Place *place, const char *path, GArray *matches)
{
	size_t length = strlen(path);
	for (guint i = 0; i < place->candidates->len; i++) {
		Match match = g_array_index(place->candidates, Match, i);
		if (!match.pattern)
			match.pattern = match_file(match.decision, path, length);
		if (match.pattern)
			g_array_append_val(matches, match);
	}
}

char *place_nameless_file(const Place *place)
{
	return path_join(place->path, "\x01");
}

static bool is_followed_by_negation(const PatternList *list, const Pattern *pattern)
{
	for (size_t i = pattern_list_length(list); pattern_list_get(list, --i) != pattern;)
		if (pattern_list_get(list, i)->negated)
			return true;
	return false;
}

/* Two unlike names that no one would write in a pattern stand for all names. */
static const Pattern *match_any_name(const Place *place, const Decision *decision)
{
	g_autofree char *one = place_nameless_file(place);
	g_autofree char *other = path_join(place->path, "\x02\x02\x02.\x02");
	const Pattern *pattern = match_file(decision, one, strlen(one));
	if (!pattern || !match_file(decision, other, strlen(other)) ||
	    is_followed_by_negation(decision->document->paths, pattern))
		return NULL;
	return pattern;
}

void place_match_any_file(const Place *place, GArray *matches)
{
	for (guint i = 0; i < place->candidates->len; i++) {
		Match match = g_array_index(place->candidates, Match, i);
		if (!match.pattern)
			match.pattern = match_any_name(place, match.decision);
		if (match.pattern)
			g_array_append_val(matches, match);
	}
}
