#include "folder_state.h"

#include "ctxfs/base/path.h"
#include "ctxfs/engine/any_name.h"
#include "ctxfs/engine/client.h"
#include "ctxfs/source/files.h"

#include <string.h>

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

static void inherit_plan(FolderState *folder)
{
	const GArray *above = folder->parent->candidates;
	folder->plan = plan_ref(folder->parent->plan);
	for (guint i = 0; i < above->len; i++) {
		Match candidate = g_array_index(above, Match, i);
		if (descend(&candidate, folder->path))
			g_array_append_val(folder->candidates, candidate);
	}
}

static void find_candidates(FolderState *folder)
{
	g_autoptr(GPtrArray) chain = path_chain(folder->path);
	for (guint i = 0; i < folder->plan->decisions->len; i++) {
		Match candidate = { folder->plan->decisions->pdata[i], NULL };
		bool possible = candidate.decision->base &&
				path_below(candidate.decision->base, folder->path);
		for (guint depth = 0; possible && depth < chain->len; depth++)
			possible = descend(&candidate, chain->pdata[depth]);
		if (possible)
			g_array_append_val(folder->candidates, candidate);
	}
}

static void make_plan(FolderState *folder, Source *source, GStringChunk *strings)
{
	g_autoptr(GPtrArray) folders = g_ptr_array_new();
	for (const FolderState *at = folder; at->parent; at = at->parent)
		if (at->has_instructions)
			g_ptr_array_insert(folders, 0, at->path);

	const Launch *launch = folder->launch;
	Collector collector = { source, launch->options, strings, PHASE_ACCESS,
				.decisions = decisions_new() };
	launch->options->client->decide_access(launch, &collector, folder->path, folders);
	folder->plan = plan_new(collector.decisions);
	find_candidates(folder);
}

static void choose_plan(FolderState *folder, Source *source, GStringChunk *strings, bool is_nested,
			FolderRole role)
{
	if (!folder->parent || role != FOLDER_PLAIN) {
		make_plan(folder, source, strings);
	} else if (is_nested) {
		inherit_plan(folder);
	} else { /* in an added folder, for which only the rules above it can load */
		folder->plan = plan_ref(folder->parent->plan);
		find_candidates(folder);
	}
}

FolderState *folder_state_new(const Launch *launch, Source *source, GStringChunk *strings,
			      const FolderState *parent, const char *path)
{
	FolderState *folder = g_new0(FolderState, 1);
	folder->launch = launch;
	folder->parent = parent;
	folder->path = g_strdup(path);
	folder->candidates = g_array_new(FALSE, FALSE, sizeof(Match));

	SourceNotes *outer_notes = source_take_notes(source, &folder->notes);
	const SourceFile *found = source_find_any(source, path);
	bool exists = found->type == SOURCE_FOLDER;
	bool is_nested = parent && path_below(parent->path, path);
	folder->real = exists || !is_nested ? g_strdup(exists ? found->path : path)
					    : path_join(parent->real, path_name(path));
	folder->is_behind_link = strcmp(folder->real, path) != 0;
	folder->is_outside = !launch_works_at(launch, path);

	const Client *client = launch->options->client;
	FolderRole role = FOLDER_PLAIN;
	if (is_nested)
		role = client->folder_role
			       ? client->folder_role(source, path, exists ? folder->real : NULL)
			       : launch_folder_role(launch, source, path);
	/* So that the client looks into it, and the collector reports what it cannot see. */
	if (is_nested && exists &&
	    source_find_missing_submodule(source, launch->options->repository, found).path)
		role = FOLDER_INSTRUCTIONS;
	folder->has_instructions = role == FOLDER_INSTRUCTIONS;
	choose_plan(folder, source, strings, is_nested, role);
	if (client->guard_filter_new)
		folder->guard_filter = client->guard_filter_new(
			launch, is_nested ? parent->guard_filter : NULL, path);
	folder->holds_layers = g_hash_table_contains(folder->plan->folders, path);
	source_take_notes(source, outer_notes);
	return folder;
}

void folder_state_free(FolderState *folder)
{
	source_notes_clear(&folder->notes);
	g_array_unref(folder->candidates);
	if (folder->guard_filter)
		folder->launch->options->client->guard_filter_free(folder->guard_filter);
	plan_unref(folder->plan);
	g_free(folder->real);
	g_free(folder->path);
	g_free(folder);
}

static const Pattern *match_file(const Decision *decision, const char *path, size_t length)
{
	const char *relative = path + (decision->base[1] ? strlen(decision->base) : 0) + 1;
	return pattern_list_match_file(decision->document->paths, relative,
				       path + length - relative);
}

void folder_state_match_file(const FolderState *folder, const char *path, GArray *matches)
{
	size_t length = strlen(path);
	for (guint i = 0; i < folder->candidates->len; i++) {
		Match match = g_array_index(folder->candidates, Match, i);
		if (!match.pattern)
			match.pattern = match_file(match.decision, path, length);
		if (match.pattern)
			g_array_append_val(matches, match);
	}
}

static bool is_followed_by_negation(const PatternList *list, const Pattern *pattern)
{
	for (size_t i = pattern_list_length(list); pattern_list_get(list, --i) != pattern;)
		if (pattern_list_get(list, i)->negated)
			return true;
	return false;
}

static const Pattern *match_any_name(const FolderState *folder, const Decision *decision)
{
	g_autofree char *one = path_join(folder->path, ANY_NAME);
	g_autofree char *other = path_join(folder->path, ANY_OTHER_NAME);
	const Pattern *pattern = match_file(decision, one, strlen(one));
	if (!pattern || !match_file(decision, other, strlen(other)) ||
	    is_followed_by_negation(decision->document->paths, pattern))
		return NULL;
	return pattern;
}

void folder_state_match_any_file(const FolderState *folder, GArray *matches)
{
	for (guint i = 0; i < folder->candidates->len; i++) {
		Match match = g_array_index(folder->candidates, Match, i);
		if (!match.pattern)
			match.pattern = match_any_name(folder, match.decision);
		if (match.pattern)
			g_array_append_val(matches, match);
	}
}
