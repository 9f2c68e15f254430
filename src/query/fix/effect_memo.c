/* Remembers the effects of fixes, so that a check after each edit need not try them again. */
#include "ctxfs/query/effects.h"

#include "ctxfs/query/finding_set.h"

/* What effects_measure() has made of a finding. */
typedef struct {
	bool is_moot;
	char *fix;
} Result;

static void result_free(void *data)
{
	Result *result = data;
	g_free(result->fix);
	g_free(result);
}

void effect_memo_clear(EffectMemo *memo)
{
	g_clear_pointer(&memo->results, g_hash_table_unref);
	memo->is_used = false;
}

/* The same message may come with edits of different places, which have different effects. */
static char *key_of(const Finding *finding, GHashTable *taken)
{
	char *key = finding_identity(finding);
	while (g_hash_table_contains(taken, key)) {
		g_autofree char *shorter = key;
		key = g_strconcat(shorter, "\n", NULL);
	}
	return key;
}

bool effects_recall(const Survey *survey, const GPtrArray *findings, EffectMemo *memo,
		    GError **error)
{
	g_autoptr(GHashTable) by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autoptr(GPtrArray) unknown = g_ptr_array_new();
	for (guint i = 0; i < findings->len; i++) {
		Finding *finding = findings->pdata[i];
		if (!finding->moves_layers || finding->intent_is_plain)
			continue;
		char *key = key_of(finding, by_key);
		g_hash_table_insert(by_key, key, finding);
		const Result *known =
			memo->results ? g_hash_table_lookup(memo->results, key) : NULL;
		if (!known) {
			g_ptr_array_add(unknown, finding);
			continue;
		}
		finding->is_moot = known->is_moot;
		g_free(finding->fix);
		finding->fix = g_strdup(known->fix);
	}
	if (!effects_measure(survey, unknown, error))
		return false;

	effect_memo_clear(memo); /* so that it keeps nothing of findings that are gone */
	memo->is_used = unknown->len < g_hash_table_size(by_key);
	memo->results = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, result_free);
	GHashTableIter each;
	g_hash_table_iter_init(&each, by_key);
	for (void *key, *value; g_hash_table_iter_next(&each, &key, &value);) {
		const Finding *finding = value;
		Result result = { finding->is_moot, g_strdup(finding->fix) };
		g_hash_table_insert(memo->results, g_strdup(key),
				    g_memdup2(&result, sizeof(result)));
	}
	return true;
}
