#include "finding_folds.h"

#include "ctxfs/query/finding_set.h"

#define MIN_ALIKE 3  /* for two, a fold would save one line and hide a fix */
#define MAX_FOLDS 25 /* of three lines each; more only if there are more codes */
#define MAX_FOLDS_OF_CODE 8

/* For each finding, the index of the first one that it folds with, which may be its own. */
static guint *find_leaders(const GPtrArray *findings)
{
	guint *leaders = g_new(guint, findings->len);
	g_autofree guint *sizes = g_new0(guint, findings->len);
	g_autoptr(GHashTable) firsts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	for (guint i = 0; i < findings->len; i++) {
		g_autofree char *shape = finding_shape(findings->pdata[i]);
		void *first = GUINT_TO_POINTER(i);
		if (!g_hash_table_lookup_extended(firsts, shape, NULL, &first)) {
			first = GUINT_TO_POINTER(i);
			g_hash_table_insert(firsts, g_steal_pointer(&shape), first);
		}
		leaders[i] = GPOINTER_TO_UINT(first);
		sizes[leaders[i]]++;
	}
	for (guint i = 0; i < findings->len; i++)
		if (sizes[leaders[i]] < MIN_ALIKE)
			leaders[i] = i;
	return leaders;
}

/* Sets how many folds each code gets: one each, then a second each, and so on, the worst first. */
static void share_room(const GPtrArray *findings, const guint *leaders, guint *room)
{
	guint total = 0;
	for (guint round = 1; round <= MAX_FOLDS_OF_CODE; round++) {
		guint seen[FINDING_COUNT] = { 0 };
		for (guint i = 0; i < findings->len && (round == 1 || total < MAX_FOLDS); i++) {
			FindingCode code = ((const Finding *)findings->pdata[i])->code;
			if (leaders[i] == i && ++seen[code] == round) {
				room[code]++;
				total++;
			}
		}
	}
}

static void fold_clear(void *fold)
{
	g_ptr_array_unref(((Fold *)fold)->others);
}

GArray *finding_folds_new(const GPtrArray *findings)
{
	g_autofree guint *leaders = find_leaders(findings);
	guint room[FINDING_COUNT] = { 0 };
	share_room(findings, leaders, room);

	GArray *folds = g_array_new(FALSE, FALSE, sizeof(Fold));
	g_array_set_clear_func(folds, fold_clear);
	g_autofree guint *places = g_new(guint, findings->len); /* in `folds`, of each leader */
	guint last_of_code[FINDING_COUNT] = { 0 };
	for (guint i = 0; i < findings->len; i++) {
		const Finding *finding = findings->pdata[i];
		if (leaders[i] == i && room[finding->code] > 0) {
			room[finding->code]--;
			places[i] = last_of_code[finding->code] = folds->len;
			Fold fold = { finding, g_ptr_array_new(), true };
			g_array_append_val(folds, fold);
			continue;
		}
		places[i] = leaders[i] == i ? last_of_code[finding->code] : places[leaders[i]];
		Fold *fold = &g_array_index(folds, Fold, places[i]);
		fold->are_alike &= leaders[i] != i;
		g_ptr_array_add(fold->others, (void *)finding);
	}
	return folds;
}
