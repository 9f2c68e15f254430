#include "ctxfs/query/finding_set.h"

#include "ctxfs/engine/checker.h"

#include <string.h>

GPtrArray *findings_collect(const Survey *survey, GError **error)
{
	g_autoptr(Checker) checker = checker_new(survey->resolver);
	if (!survey_run(survey, checker_add_path, checker, error))
		return NULL;
	checker->files = source_files(checker->source, survey->options->repository, NULL);
	return checker_run(checker);
}

/* The length of `word` without a count or a line number, as in "(1,204" or "a.md:12". */
static size_t length_without_number(const char *word)
{
	if (!word[strspn(word, G_CSET_DIGITS "(),.%")])
		return 0;
	const char *colon = strrchr(word, ':');
	return colon && !colon[strspn(colon, G_CSET_DIGITS ":,")] ? (size_t)(colon - word)
								  : strlen(word);
}

char *finding_identity(const Finding *finding)
{
	GString *identity = g_string_new(NULL);
	g_string_printf(identity, "%d %s\n", finding->code, finding->file);
	const char *example = strstr(finding->message, ", such as ");
	g_autofree char *message =
		g_strndup(finding->message, example ? (size_t)(example - finding->message)
						    : strlen(finding->message));
	bool follows_count = false;
	for (char *rest = message, *word; (word = strsep(&rest, " "));) {
		size_t length = length_without_number(word);
		if (!follows_count) /* a noun, which may be singular or plural */
			g_string_append_c(g_string_append_len(identity, word, (gssize)length), ' ');
		follows_count = length == 0;
	}
	return g_string_free(identity, FALSE);
}

GPtrArray *findings_subtract(const GPtrArray *after, const GPtrArray *before)
{
	g_autoptr(GHashTable) counts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	for (guint i = 0; i < before->len; i++) {
		char *identity = finding_identity(before->pdata[i]);
		guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, identity));
		g_hash_table_insert(counts, identity, GUINT_TO_POINTER(count + 1));
	}
	GPtrArray *surplus = g_ptr_array_new();
	for (guint i = 0; i < after->len; i++) {
		g_autofree char *identity = finding_identity(after->pdata[i]);
		guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, identity));
		if (count == 0)
			g_ptr_array_add(surplus, after->pdata[i]);
		else
			g_hash_table_insert(counts, g_steal_pointer(&identity),
					    GUINT_TO_POINTER(count - 1));
	}
	return surplus;
}
