/*
 * Edits of different files are tried in one survey, and each layer that comes or goes is put down
 * to the edit of its own file or of one that imports it. Only where that fails is each tried alone.
 * If the edits only narrow rules, the survey is of the paths that those rules match.
 */
#include "ctxfs/query/effects.h"

#include "ctxfs/query/draft.h"

#include <string.h>

#define MAX_SURVEYS 24

/* The contexts that some paths had and have. */
typedef struct {
	const Context *before, *after;
	size_t paths;
} Pair;

typedef struct {
	const Survey *survey;
	GStringChunk *paths;
	GHashTable *users;  /* a reference to a Context from before -> the list of its paths */
	GHashTable *before; /* path -> that Context, for the paths of the trial in hand */
	GHashTable *pairs;  /* of that trial */
	int surveys_left;
} Trials;

static guint pair_hash(const void *data)
{
	const Pair *pair = data;
	return g_direct_hash(pair->before) * 31 + g_direct_hash(pair->after);
}

static gboolean pair_equal(const void *a, const void *b)
{
	return memcmp(a, b, offsetof(Pair, paths)) == 0;
}

static void keep_context(const char *path, const Context *context, void *data)
{
	Trials *trials = data;
	GPtrArray *paths = g_hash_table_lookup(trials->users, context);
	if (!paths) {
		paths = g_ptr_array_new();
		g_hash_table_insert(trials->users, context_ref((Context *)context), paths);
	}
	g_ptr_array_add(paths, g_string_chunk_insert(trials->paths, path));
}

static bool matches_rule_in(const Context *context, GHashTable *files)
{
	for (guint i = 0; i < context->key.matches->len; i++) {
		const char *real = g_array_index(context->key.matches, Match, i).decision->real;
		if (real && g_hash_table_contains(files, real))
			return true;
	}
	return false;
}

/* Fills `before` with the paths that one of `rules` matched; or with all, if that is NULL. */
static void choose_paths(Trials *trials, GHashTable *rules)
{
	g_hash_table_remove_all(trials->before);
	GHashTableIter users;
	g_hash_table_iter_init(&users, trials->users);
	for (void *context, *value; g_hash_table_iter_next(&users, &context, &value);) {
		const GPtrArray *paths = value;
		if (rules && !matches_rule_in(context, rules))
			continue;
		for (guint i = 0; i < paths->len; i++)
			g_hash_table_insert(trials->before, paths->pdata[i], context);
	}
}

static void count_pair(const char *path, const Context *context, void *data)
{
	Trials *trials = data;
	Pair first = { g_hash_table_lookup(trials->before, path), context, 1 };
	Pair *pair = g_hash_table_lookup(trials->pairs, &first);
	if (pair)
		pair->paths++;
	else
		g_hash_table_add(trials->pairs, g_memdup2(&first, sizeof(first)));
}

static const char *file_of(const Finding *finding)
{
	return g_array_index(finding->edits, Edit, 0).file;
}

/* The index in `batch` of the finding that `layer` is put down to; its length if there is none. */
static guint find_cause(const GPtrArray *batch, GHashTable *by_file, const Decision *layer)
{
	for (void *index; layer && batch->len > 1; layer = layer->importer)
		if (layer->real && g_hash_table_lookup_extended(by_file, layer->real, NULL, &index))
			return GPOINTER_TO_UINT(index);
	return batch->len > 1 ? batch->len : 0;
}

static void add_shift(Shift *shift, size_t tokens, size_t paths)
{
	shift->least = shift->paths ? MIN(shift->least, tokens) : tokens;
	shift->most = MAX(shift->most, tokens);
	shift->paths += paths;
}

/* Adds to the `effects` of `batch`. Returns false if a change can be put down to none of them. */
static bool add_pair(const GPtrArray *batch, GHashTable *by_file, const Pair *pair,
		     FixEffect *effects)
{
	g_autofree long *changes = g_new0(long, batch->len + 1);
	for (int is_after = 0; is_after <= 1; is_after++) {
		const Context *context = is_after ? pair->after : pair->before;
		for (guint i = 0; i < context->layers->len; i++) {
			const Decision *layer = context_layer(context, i);
			long tokens = (long)context_tokens_of(context, layer);
			changes[find_cause(batch, by_file, layer)] += is_after ? tokens : -tokens;
		}
	}
	for (guint i = 0; i < batch->len; i++) {
		FixEffect *effect = &effects[i];
		if (changes[i])
			add_shift(changes[i] > 0 ? &effect->gain : &effect->loss, ABS(changes[i]),
				  pair->paths);
	}
	return changes[batch->len] == 0;
}

static bool tell_effects(const Trials *trials, const GPtrArray *batch, GHashTable *edited)
{
	g_autoptr(GHashTable) by_file = g_hash_table_new(g_str_hash, g_str_equal);
	for (guint i = 0; i < batch->len; i++)
		g_hash_table_insert(by_file, (char *)file_of(batch->pdata[i]), GUINT_TO_POINTER(i));
	g_autofree FixEffect *effects = g_new0(FixEffect, batch->len);
	bool is_explained = true;
	GHashTableIter pairs;
	g_hash_table_iter_init(&pairs, trials->pairs);
	for (void *pair; g_hash_table_iter_next(&pairs, &pair, NULL);)
		is_explained &= add_pair(batch, by_file, pair, effects);

	for (guint i = 0; i < batch->len && is_explained; i++)
		if (g_hash_table_contains(edited, file_of(batch->pdata[i])))
			finding_tell_effect(batch->pdata[i], effects[i]);
	return is_explained;
}

/* Whether the rule that `finding` edits is still whole, and still has patterns. */
static bool has_only_narrowed(Source *source, const Finding *finding)
{
	const SourceFile *file = source_find(source, file_of(finding));
	const Document *rule = finding->only_narrows && file->type == SOURCE_FILE
				       ? document_load(source, file, true, NULL)
				       : NULL;
	return rule && rule->paths && !rule->problem &&
	       rule->front_matter->status == FRONT_MATTER_VALID;
}

/* Fills `pairs`, while the source shows the edits of `batch`, which are of the files `edited`. */
static bool survey_batch(Trials *trials, const GPtrArray *batch, GHashTable *edited, GError **error)
{
	bool only_narrows = true;
	for (guint i = 0; i < batch->len && only_narrows; i++)
		only_narrows = has_only_narrowed(resolver_source(trials->survey->resolver),
						 batch->pdata[i]);
	choose_paths(trials, only_narrows ? edited : NULL);
	return survey_run_some(trials->survey, trials->before, count_pair, trials, error);
}

/* No two of `batch` edit the same file. */
static bool try_batch(Trials *trials, const GPtrArray *batch, GError **error)
{
	if (trials->surveys_left-- <= 0)
		return true;
	Source *source = resolver_source(trials->survey->resolver);
	g_autoptr(GPtrArray) draft = draft_copy(NULL);
	draft_apply(draft, source, batch);
	g_autoptr(GHashTable) edited = g_hash_table_new(g_str_hash, g_str_equal);
	for (guint i = 0; i < draft->len; i++)
		g_hash_table_add(edited, ((FileChange *)draft->pdata[i])->file);

	draft_show(draft, source);
	bool has_run = survey_batch(trials, batch, edited, error);
	bool is_explained = !has_run || tell_effects(trials, batch, edited);
	g_hash_table_remove_all(trials->pairs);
	draft_hide(draft, source);

	for (guint i = 0; i < batch->len && has_run && !is_explained; i++)
		has_run = try_batch(trials, &(GPtrArray){ &batch->pdata[i], 1 }, error);
	return has_run;
}

/* Takes out of `waiting`, and returns, a finding for each file. */
static GPtrArray *take_batch(GPtrArray *waiting)
{
	GPtrArray *batch = g_ptr_array_new();
	g_autoptr(GHashTable) files = g_hash_table_new(g_str_hash, g_str_equal);
	guint kept = 0;
	for (guint i = 0; i < waiting->len; i++) {
		if (g_hash_table_add(files, (char *)file_of(waiting->pdata[i])))
			g_ptr_array_add(batch, waiting->pdata[i]);
		else
			waiting->pdata[kept++] = waiting->pdata[i];
	}
	g_ptr_array_set_size(waiting, (int)kept);
	return batch;
}

bool effects_measure(const Survey *survey, const GPtrArray *findings, GError **error)
{
	g_autoptr(GPtrArray) waiting = g_ptr_array_new();
	for (guint i = 0; i < findings->len; i++)
		if (((Finding *)findings->pdata[i])->moves_layers &&
		    ((Finding *)findings->pdata[i])->edits->len > 0)
			g_ptr_array_add(waiting, findings->pdata[i]);
	if (waiting->len == 0)
		return true;

	g_autoptr(GStringChunk) paths = g_string_chunk_new(1 << 16);
	g_autoptr(GHashTable) users = g_hash_table_new_full(
		NULL, NULL, (GDestroyNotify)context_unref, (GDestroyNotify)g_ptr_array_unref);
	g_autoptr(GHashTable) before = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(GHashTable) pairs = g_hash_table_new_full(pair_hash, pair_equal, g_free, NULL);
	Trials trials = { survey, paths, users, before, pairs, MAX_SURVEYS };
	if (!survey_run(survey, keep_context, &trials, error))
		return false;
	while (waiting->len > 0 && trials.surveys_left > 0) {
		g_autoptr(GPtrArray) batch = take_batch(waiting);
		if (!try_batch(&trials, batch, error))
			return false;
	}
	return true;
}
