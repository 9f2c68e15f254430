/* Pairs the files of two sides, and groups the pairs whose layers differ. */
#include "ctxfs/query/diff.h"

#include "ctxfs/base/parallel.h"
#include "ctxfs/base/path.h"
#include "ctxfs/git/renames.h"

#include <string.h>

typedef struct {
	const Context *before, *after;
	DiffGroup *group; /* NULL if they have the same layers */
} Pair;

typedef struct {
	const DiffSide *before, *after;
	Diff *diff;
	GHashTable *pairs[2];    /* of Pair: for paths that stay, and for those that move */
	GHashTable *changes;     /* by their description */
	GHashTable *groups;      /* by their change and costs */
	GHashTable *compared[2]; /* a Content before -> one after: that differ, and that do not */
	SurveyRun *old_run, *new_run;
} Comparison;

/* Git may check a file out with other line ends than it has stored. */
static bool same_but_for_line_ends(Span one, Span other)
{
	size_t i = 0, j = 0;
	for (;; i++, j++) {
		i += i < one.length && one.data[i] == '\r';
		j += j < other.length && other.data[j] == '\r';
		if (i == one.length || j == other.length || one.data[i] != other.data[j])
			return i == one.length && j == other.length;
	}
}

static bool is_same_layer(Comparison *comparison, const Decision *before, const Decision *after)
{
	if (before->phase != after->phase)
		return false;
	for (int is_same = 0; is_same <= 1; is_same++)
		if (g_hash_table_lookup(comparison->compared[is_same], before->content) ==
		    after->content)
			return is_same;
	bool is_same =
		g_bytes_equal(before->content->bytes, after->content->bytes) ||
		same_but_for_line_ends(content_span(before->content), content_span(after->content));
	g_hash_table_insert(comparison->compared[is_same], before->content, after->content);
	return is_same;
}

static int by_file(const void *a, const void *b)
{
	return strcmp(((const Outcome *)a)->decision->file, ((const Outcome *)b)->decision->file);
}

static GArray *sorted_layers(const Context *context)
{
	GArray *layers = g_array_copy(context->layers);
	g_array_sort(layers, by_file);
	return layers;
}

static void change_free(void *data)
{
	Change *change = data;
	g_ptr_array_unref(change->added);
	g_ptr_array_unref(change->removed);
	g_ptr_array_unref(change->changed);
	g_ptr_array_unref(change->groups);
	g_free(change);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Change, change_free)

static void add_layer(GPtrArray *list, GString *description, char mark, const Outcome *layer)
{
	g_ptr_array_add(list, (char *)layer->decision->file);
	g_string_append_len(g_string_append_c(description, mark), layer->decision->file,
			    (gssize)strlen(layer->decision->file) + 1);
}

/* The change from one context to the other, or NULL if there is none. */
static Change *find_change(Comparison *comparison, const Pair *pair, bool moved)
{
	g_autoptr(Change) change = g_new(Change, 1);
	*change = (Change){ g_ptr_array_new(),
			    g_ptr_array_new(),
			    g_ptr_array_new(),
			    moved,
			    g_ptr_array_new_with_free_func(g_free),
			    0 };
	g_autoptr(GString) description = g_string_new(NULL);
	g_autoptr(GArray) old = sorted_layers(pair->before);
	g_autoptr(GArray) new = sorted_layers(pair->after);
	guint next_old = 0;
	for (guint i = 0; i < new->len; i++) {
		const Outcome *is = &g_array_index(new, Outcome, i);
		while (next_old < old->len &&
		       by_file(&g_array_index(old, Outcome, next_old), is) < 0)
			add_layer(change->removed, description, '-',
				  &g_array_index(old, Outcome, next_old++));
		if (next_old == old->len || by_file(&g_array_index(old, Outcome, next_old), is) > 0)
			add_layer(change->added, description, '+', is);
		else if (!is_same_layer(comparison,
					g_array_index(old, Outcome, next_old++).decision,
					is->decision))
			add_layer(change->changed, description, '~', is);
	}
	while (next_old < old->len)
		add_layer(change->removed, description, '-',
			  &g_array_index(old, Outcome, next_old++));
	if (description->len == 0)
		return NULL;

	g_string_append_c(description, moved ? 'm' : 's');
	Change *known = g_hash_table_lookup(comparison->changes, description);
	if (known)
		return known;
	g_hash_table_insert(comparison->changes, g_steal_pointer(&description), change);
	g_ptr_array_add(comparison->diff->changes, change);
	return g_steal_pointer(&change);
}

static guint group_hash(const void *data)
{
	const DiffGroup *group = data;
	return g_direct_hash(group->change) ^ (guint)(group->before * 31 + group->after);
}

static gboolean group_equal(const void *a, const void *b)
{
	const DiffGroup *one = a;
	const DiffGroup *other = b;
	return one->change == other->change && one->before == other->before &&
	       one->after == other->after;
}

/* Most layers are the same on both sides, and need to be counted only on the first. */
static void pass_on_counts(const Comparison *comparison, const Context *before)
{
	for (guint i = 0; i < before->layers->len; i++) {
		const Content *content = context_layer(before, i)->content;
		Content *same = g_hash_table_lookup(comparison->compared[true], content);
		if (same)
			content_take_counts(same, content);
	}
}

static DiffGroup *find_group(Comparison *comparison, const Pair *pair, bool moved)
{
	DiffGroup wanted = { .change = find_change(comparison, pair, moved) };
	if (!wanted.change)
		return NULL;
	wanted.before = context_cost(pair->before).total;
	pass_on_counts(comparison, pair->before);
	wanted.after = context_cost(pair->after).total;
	DiffGroup *group = g_hash_table_lookup(comparison->groups, &wanted);
	if (!group) {
		group = g_memdup2(&wanted, sizeof(wanted));
		g_hash_table_add(comparison->groups, group);
		g_ptr_array_add(wanted.change->groups, group);
	}
	return group;
}

static guint pair_hash(const void *data)
{
	const Pair *pair = data;
	return g_direct_hash(pair->before) * 31 + g_direct_hash(pair->after);
}

static gboolean pair_equal(const void *a, const void *b)
{
	return ((const Pair *)a)->before == ((const Pair *)b)->before &&
	       ((const Pair *)a)->after == ((const Pair *)b)->after;
}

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
	bool moved = moved_from != NULL;
	survey_leave_out(comparison->new_run, MAX(before.gap, after.gap));
	note_use(comparison->diff, SIDE_AFTER, after.context, is);
	Pair wanted = { before.context, after.context, NULL };
	if (!wanted.before || !wanted.after)
		return;
	const Pair *pair = g_hash_table_lookup(comparison->pairs[moved], &wanted);
	if (!pair) {
		note_use(comparison->diff, SIDE_BEFORE, before.context, NULL);
		wanted.group = find_group(comparison, &wanted, moved);
		g_hash_table_add(comparison->pairs[moved], g_memdup2(&wanted, sizeof(wanted)));
		pair = &wanted;
	}

	DiffGroup *group = pair->group;
	if (!group)
		return;
	if (is_better_example(is->path, group->example)) {
		group->example = is->path;
		group->moved_from = moved_from;
	}
	group->files++;
	group->change->files++;
	comparison->diff->files++;
}

static void add_candidate(GArray *candidates, const RepoFile *file, bool is_in_git)
{
	RenameCandidate candidate = { file->path, is_in_git ? file->object : NULL, file, NULL };
	if (file->type != SOURCE_FOLDER)
		g_array_append_val(candidates, candidate);
}

/* A new file is compared with what it would have had; one that is simply gone has no context. */
static bool compare_unpaired(Comparison *comparison, RenameSearch *search, GError **error)
{
	if (!git_find_renames(search, error))
		return false;
	for (guint i = 0; i < search->added->len; i++) {
		const RenameCandidate *added = &g_array_index(search->added, RenameCandidate, i);
		const RepoFile *origin = added->partner ? added->partner->data : NULL;
		RepoFile was = origin ? *origin : (RepoFile){ added->path, .type = SOURCE_FILE };
		if (!origin && search->is_unsure) {
			survey_leave_out(comparison->new_run, GAP_NOT_FETCHED);
			continue;
		}
		compare(comparison, survey_resolve(comparison->old_run, &was),
			survey_resolve(comparison->new_run, added->data), added->data,
			origin ? origin->path : NULL);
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

static int most_expensive_first(const void *a, const void *b)
{
	const DiffGroup *one = *(DiffGroup *const *)a;
	const DiffGroup *other = *(DiffGroup *const *)b;
	if (one->after != other->after)
		return one->after > other->after ? -1 : 1;
	return strcmp(one->example, other->example);
}

/* Moves come first, since they are the changes that no one has asked for. */
static int widest_first(const void *a, const void *b)
{
	const Change *one = *(Change *const *)a;
	const Change *other = *(Change *const *)b;
	if (one->moved != other->moved)
		return one->moved ? -1 : 1;
	if (one->files != other->files)
		return one->files > other->files ? -1 : 1;
	return most_expensive_first(one->groups->pdata, other->groups->pdata);
}

static void free_string(void *string)
{
	g_string_free(string, TRUE);
}

static void count_launch(void *resolver)
{
	context_cost(resolver_launch(resolver));
}

Diff *diff_new(const DiffSide *before, const DiffSide *after, GError **error)
{
	g_autoptr(Diff) diff = g_new0(Diff, 1);
	diff->options = after->survey.options;
	diff->changes = g_ptr_array_new_with_free_func(change_free);
	parallel_run(count_launch, before->survey.resolver, count_launch, after->survey.resolver);
	for (int side = SIDE_BEFORE; side <= SIDE_AFTER; side++) {
		const DiffSide *state = side == SIDE_BEFORE ? before : after;
		diff->uses[side] = g_hash_table_new_full(NULL, NULL, NULL, g_free);
		note_use(diff, side, resolver_launch(state->survey.resolver), NULL);
	}
	diff->launch_before = context_cost(resolver_launch(before->survey.resolver)).total;
	diff->launch_after = context_cost(resolver_launch(after->survey.resolver)).total;

	g_autoptr(GHashTable) staying = g_hash_table_new_full(pair_hash, pair_equal, g_free, NULL);
	g_autoptr(GHashTable) moving = g_hash_table_new_full(pair_hash, pair_equal, g_free, NULL);
	g_autoptr(GHashTable) changes = g_hash_table_new_full(
		(GHashFunc)g_string_hash, (GEqualFunc)g_string_equal, free_string, NULL);
	g_autoptr(GHashTable) groups = g_hash_table_new(group_hash, group_equal);
	g_autoptr(GHashTable) different = g_hash_table_new(NULL, NULL);
	g_autoptr(GHashTable) same = g_hash_table_new(NULL, NULL);
	g_autoptr(SurveyRun) old_run = survey_start(&before->survey);
	g_autoptr(SurveyRun) new_run = survey_start(&after->survey);
	Comparison comparison = {
		before,  after,  diff, { staying, moving }, changes, groups, { different, same },
		old_run, new_run
	};
	if (!compare_all(&comparison, error))
		return NULL;

	diff->left_out = after->survey.gaps ? survey_gaps_describe(after->survey.gaps) : NULL;
	for (guint i = 0; i < diff->changes->len; i++)
		g_ptr_array_sort(((Change *)diff->changes->pdata[i])->groups, most_expensive_first);
	g_ptr_array_sort(diff->changes, widest_first);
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
