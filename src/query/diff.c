/* Pairs the files of two sides. */
#include "ctxfs/query/diff.h"

#include "ctxfs/base/parallel.h"
#include "ctxfs/git/renames.h"
#include "diff_grouping.h"

#include <string.h>

typedef struct {
	const DiffSide *before, *after;
	Diff *diff;
	Grouping *grouping;
	SurveyRun *old_run, *new_run;
} Comparison;

/* Notes that `side` has `context`, unless that is NULL. `file` is the one that has it, or NULL. */
static void note_use(Diff *diff, int side, const Context *context, const RepoFile *file)
{
	if (!context)
		return;
	ContextUse *use = g_hash_table_lookup(diff->uses[side], context);
	if (!use) {
		use = g_new0(ContextUse, 1);
		g_hash_table_insert(diff->uses[side], (void *)context, use);
	}
	use->files += file != NULL;
	use->example = file ? file : use->example;
}

/* `before` is the answer that `is` had, at the path `moved_from` if that is not NULL. */
static void compare(Comparison *comparison, SurveyAnswer before, SurveyAnswer after,
		    const RepoFile *is, const char *moved_from)
{
	survey_leave_out(comparison->new_run, MAX(before.gap, after.gap));
	note_use(comparison->diff, SIDE_AFTER, after.context, is);
	if (!before.context || !after.context)
		return;
	note_use(comparison->diff, SIDE_BEFORE, before.context, NULL);
	grouping_add(comparison->grouping, before.context, after.context, is->path, moved_from);
}

static void add_candidate(GArray *candidates, const RepoFile *file, bool is_in_git)
{
	RenameCandidate candidate = { file->path, is_in_git ? file->object : NULL, file, NULL };
	if (file->type != SOURCE_FOLDER)
		g_array_append_val(candidates, candidate);
}

/* Whether both are known, and have the same layers. They are of one side. */
static bool are_alike(const Context *one, const Context *other)
{
	if (!one || !other || one->layers->len != other->layers->len)
		return false;
	for (guint i = 0; one != other && i < one->layers->len; i++) {
		const Decision *mine = context_layer(one, i), *theirs = context_layer(other, i);
		if (mine->content != theirs->content || mine->phase != theirs->phase ||
		    strcmp(mine->file, theirs->file) != 0)
			return false;
	}
	return true;
}

/* What a new file would have had. */
static SurveyAnswer resolve_unborn(Comparison *comparison, const RenameCandidate *added)
{
	return survey_resolve(comparison->old_run, &(RepoFile){ added->path, .type = SOURCE_FILE });
}

/* False if all that are gone had the layers that all new ones would have had. */
static bool moves_matter(Comparison *comparison, const RenameSearch *search)
{
	const RenameCandidate *removed = (const RenameCandidate *)search->removed->data;
	const RenameCandidate *added = (const RenameCandidate *)search->added->data;
	if (search->removed->len == 0)
		return false;
	const Context *first = survey_resolve(comparison->old_run, removed->data).context;
	for (guint i = 1; i < search->removed->len; i++)
		if (!are_alike(first, survey_resolve(comparison->old_run, removed[i].data).context))
			return true;
	for (guint i = 0; i < search->added->len; i++)
		if (!are_alike(first, resolve_unborn(comparison, &added[i]).context))
			return true;
	return false;
}

/*
 * A new file is compared with what it would have had, and so is one that has moved to a place with
 * the same layers. One that is simply gone has no context.
 */
static bool compare_unpaired(Comparison *comparison, RenameSearch *search, GError **error)
{
	if (!moves_matter(comparison, search))
		g_clear_pointer(&search->job,
				git_abandon); /* it can take longer than all the rest */
	else if (!git_find_renames(search, error))
		return false;
	for (guint i = 0; i < search->added->len; i++) {
		const RenameCandidate *added = &g_array_index(search->added, RenameCandidate, i);
		const RepoFile *origin = added->partner ? added->partner->data : NULL;
		if (!origin && search->is_unsure) {
			survey_leave_out(comparison->new_run, GAP_NOT_FETCHED);
			continue;
		}
		SurveyAnswer unborn = resolve_unborn(comparison, added);
		SurveyAnswer before = origin ? survey_resolve(comparison->old_run, origin) : unborn;
		bool has_moved = origin && !are_alike(before.context, unborn.context);
		compare(comparison, before, survey_resolve(comparison->new_run, added->data),
			added->data, has_moved ? origin->path : NULL);
	}
	return true;
}

/* Both sides are confined, so they have their lists already. */
static FileList *files_of(const DiffSide *side)
{
	return source_files(resolver_source(side->survey.resolver),
			    side->survey.options->repository, NULL);
}

/* One file of the side before. Each side's thread fills in its own part. */
typedef struct {
	SurveyAnswer before, after;
	const RepoFile *stays_as; /* the file at the same path afterwards, or NULL */
} OldFile;

typedef struct {
	const Comparison *comparison;
	const GPtrArray *old; /* of RepoFile */
	OldFile *files;       /* for each of those */
	RenameSearch *search;
	GError *error; /* of the side after */
} Pairing;

static void resolve_before(void *data)
{
	const Pairing *pairing = data;
	for (guint i = 0; i < pairing->old->len; i++)
		pairing->files[i].before =
			survey_resolve(pairing->comparison->old_run, pairing->old->pdata[i]);
}

static void pair_by_path(Pairing *pairing, const GPtrArray *new, bool is_stored)
{
	const GPtrArray *old = pairing->old;
	RenameSearch *search = pairing->search;
	guint next_old = 0;
	for (guint i = 0; i < new->len; i++) {
		RepoFile *is = new->pdata[i];
		int order = 1;
		while (next_old < old->len &&
		       (order = strcmp(((RepoFile *)old->pdata[next_old])->path, is->path)) < 0)
			add_candidate(search->removed, old->pdata[next_old++], true);
		if (order == 0)
			pairing->files[next_old++].stays_as = is;
		else
			add_candidate(search->added, is, is_stored || is->is_sparse);
	}
	while (next_old < old->len)
		add_candidate(search->removed, old->pdata[next_old++], true);
}

static void resolve_after(void *data)
{
	Pairing *pairing = data;
	FileList *list = files_of(pairing->comparison->after);
	g_autoptr(GPtrArray) new = file_list_present(list, &pairing->error);
	if (!new)
		return;
	pair_by_path(pairing, new, file_list_is_stored(list));
	git_start_renames(pairing->search);
	for (OldFile *file = pairing->files; file < pairing->files + pairing->old->len; file++)
		if (file->stays_as)
			file->after = survey_resolve(pairing->comparison->new_run, file->stays_as);
}

static bool compare_all(Comparison *comparison, GError **error)
{
	g_autoptr(GPtrArray) old = file_list_present(files_of(comparison->before), error);
	if (!old)
		return false;
	g_autofree OldFile *files = g_new0(OldFile, old->len + 1);
	g_autoptr(GArray) removed = g_array_new(FALSE, FALSE, sizeof(RenameCandidate));
	g_autoptr(GArray) added = g_array_new(FALSE, FALSE, sizeof(RenameCandidate));
	RenameSearch search = { comparison->diff->options->repository, comparison->before->revision,
				comparison->after->revision, .removed = removed, .added = added };
	Pairing pairing = { comparison, old, files, &search, NULL };
	parallel_run(resolve_before, &pairing, resolve_after, &pairing);
	if (pairing.error) {
		g_propagate_error(error, pairing.error);
		return false;
	}
	for (guint i = 0; i < old->len; i++) {
		note_use(comparison->diff, SIDE_BEFORE, files[i].before.context, old->pdata[i]);
		if (files[i].stays_as)
			compare(comparison, files[i].before, files[i].after, files[i].stays_as,
				NULL);
	}
	return compare_unpaired(comparison, &search, error) &&
	       survey_finish(comparison->new_run, error) &&
	       survey_finish(comparison->old_run, error);
}

static void count_launch(void *resolver)
{
	context_cost(resolver_launch(resolver));
}

Diff *diff_new(const DiffSide *before, const DiffSide *after, GError **error)
{
	g_autoptr(Diff) diff = g_new0(Diff, 1);
	diff->options = after->survey.options;
	parallel_run(count_launch, before->survey.resolver, count_launch, after->survey.resolver);
	for (int side = SIDE_BEFORE; side <= SIDE_AFTER; side++) {
		const DiffSide *state = side == SIDE_BEFORE ? before : after;
		diff->uses[side] = g_hash_table_new_full(NULL, NULL, NULL, g_free);
		note_use(diff, side, resolver_launch(state->survey.resolver), NULL);
	}
	diff->launch_before = context_cost(resolver_launch(before->survey.resolver)).total;
	diff->launch_after = context_cost(resolver_launch(after->survey.resolver)).total;

	g_autoptr(Grouping) grouping = grouping_new(diff);
	g_autoptr(SurveyRun) old_run = survey_start(&before->survey);
	g_autoptr(SurveyRun) new_run = survey_start(&after->survey);
	Comparison comparison = { before, after, diff, grouping, old_run, new_run };
	if (!compare_all(&comparison, error))
		return NULL;

	diff->left_out = after->survey.gaps ? survey_gaps_describe(after->survey.gaps) : NULL;
	grouping_sort(grouping);
	return g_steal_pointer(&diff);
}

void diff_free(Diff *diff)
{
	g_ptr_array_unref(diff->changes);
	g_hash_table_unref(diff->uses[SIDE_BEFORE]);
	g_hash_table_unref(diff->uses[SIDE_AFTER]);
	g_free(diff->left_out);
	g_free(diff);
}
