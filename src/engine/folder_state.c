#include "folder_state.h"

#include "ctxfs/base/path.h"
#include "ctxfs/engine/any_name.h"
#include "ctxfs/engine/client.h"
#include "ctxfs/source/files.h"

#include <string.h>

static void inherit_plan(FolderState *folder)
{
	folder->plan = plan_ref(folder->parent->plan);
	folder->scoped = g_ptr_array_ref(folder->parent->scoped);
	folder->patterns = pattern_folder_enter(folder->parent->patterns, folder->path);
}

static size_t base_length(const Decision *decision)
{
	return decision->base[1] ? strlen(decision->base) : 0;
}

static void index_patterns(FolderState *folder)
{
	const GPtrArray *decisions = folder->plan->decisions;
	g_autoptr(GArray) lists = g_array_new(FALSE, FALSE, sizeof(BasedList));
	g_array_set_size(lists, decisions->len);
	folder->scoped = g_ptr_array_sized_new(decisions->len);
	const char *base = NULL; /* of the last that was taken; thousands may have the same */
	size_t length = 0;
	for (guint i = 0; i < decisions->len; i++) {
		Decision *decision = decisions->pdata[i];
		if (!decision->base ||
		    (decision->base != base && !path_below(decision->base, folder->path)))
			continue;
		length = decision->base == base ? length : base_length(decision);
		base = decision->base;
		g_array_index(lists, BasedList, folder->scoped->len) =
			(BasedList){ decision->document->paths, length };
		g_ptr_array_add(folder->scoped, decision);
	}
	g_array_set_size(lists, folder->scoped->len);
	folder->patterns = pattern_folder_new(lists, folder->path,
					      folder->parent ? folder->parent->patterns : NULL);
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
	index_patterns(folder);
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
		index_patterns(folder);
	}
}

FolderState *folder_state_new(const Launch *launch, Source *source, GStringChunk *strings,
			      const FolderState *parent, const char *path)
{
	FolderState *folder = g_new0(FolderState, 1);
	folder->launch = launch;
	folder->parent = parent;
	folder->path = g_strdup(path);

	SourceNotes *outer_notes = source_take_notes(source, &folder->notes);
	const SourceFile *found = source_find_any(source, path);
	bool exists = found->type == SOURCE_FOLDER;
	bool is_nested = parent && path_below(parent->path, path);
	folder->real = exists || !is_nested ? g_strdup(exists ? found->path : path)
					    : path_join(parent->real, path_name(path));
	folder->is_behind_link = strcmp(folder->real, path) != 0;
	folder->is_outside = !launch_works_at(launch, path);

	const Client *client = launch->options->client;
	FolderRole role = client->walks_up && !folder->is_outside ? FOLDER_BOUNDARY : FOLDER_PLAIN;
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
	folder->holds_layers = plan_may_have_layer_in(folder->plan, path);
	source_take_notes(source, outer_notes);
	return folder;
}

void folder_state_free(FolderState *folder)
{
	source_notes_clear(&folder->notes);
	pattern_folder_free(folder->patterns);
	g_ptr_array_unref(folder->scoped);
	if (folder->guard_filter)
		folder->launch->options->client->guard_filter_free(folder->guard_filter);
	plan_unref(folder->plan);
	g_free(folder->real);
	g_free(folder->path);
	g_free(folder);
}

void folder_state_match_file(const FolderState *folder, const char *path, GArray *matches)
{
	const GArray *hits = pattern_folder_match(folder->patterns, path);
	g_array_set_size(matches, hits->len);
	for (guint i = 0; i < hits->len; i++) {
		const PatternHit *hit = &g_array_index(hits, PatternHit, i);
		g_array_index(matches, Match, i) =
			(Match){ folder->scoped->pdata[hit->list], hit->pattern };
	}
}

static bool is_followed_by_negation(const PatternList *list, const Pattern *pattern)
{
	for (size_t i = pattern_list_length(list); pattern_list_get(list, --i) != pattern;)
		if (pattern_list_get(list, i)->negated)
			return true;
	return false;
}

/* Whether `match`, which is of one unlikely name in `folder`, holds for every name. */
static bool takes_any_name(const FolderState *folder, Match match)
{
	const PatternList *paths = match.decision->document->paths;
	g_autofree char *other = path_join(folder->path, ANY_OTHER_NAME);
	const char *relative = other + base_length(match.decision) + 1;
	return pattern_list_match_file(paths, relative, strlen(relative)) &&
	       !is_followed_by_negation(paths, match.pattern);
}

void folder_state_match_any_file(const FolderState *folder, GArray *matches)
{
	g_autofree char *one = path_join(folder->path, ANY_NAME);
	const GArray *hits = pattern_folder_match(folder->patterns, one);
	g_array_set_size(matches, 0);
	for (guint i = 0; i < hits->len; i++) {
		const PatternHit *hit = &g_array_index(hits, PatternHit, i);
		Match match = { folder->scoped->pdata[hit->list], hit->pattern };
		if (hit->is_by_folder || takes_any_name(folder, match))
			g_array_append_val(matches, match);
	}
}
