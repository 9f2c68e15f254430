#include "ctxfs/query/finding_set.h"

#include "ctxfs/base/path.h"
#include "ctxfs/engine/checker.h"
#include "other_clients.h"

#include <string.h>

#define MAX_NAME_BYTES 512 /* of a renamed file that is looked for in a message */

GPtrArray *findings_collect(const Survey *survey, GError **error)
{
	g_autoptr(Checker) checker = checker_new(survey->resolver);
	if (!survey_run(survey, checker_add_path, checker, error))
		return NULL;
	checker->files = source_files(checker->source, survey->options->repository, NULL);
	g_autoptr(GitHistory) own =
		survey->history ? NULL : git_history_new(survey->options->repository);
	checker->history = own ? own : survey->history;
	g_autoptr(GPtrArray) findings = checker_run(checker);
	return other_clients_check(survey, checker, findings, error) ? g_steal_pointer(&findings)
								     : NULL;
}

/*
 * What a finding says
 */

/* The length of `word` without a count or a line number, as in "(1,204" or "a.md:12". */
static size_t length_without_number(const char *word)
{
	if (!word[strspn(word, G_CSET_DIGITS "(),.:;%")])
		return 0;
	const char *colon = strrchr(word, ':');
	return colon && !colon[strspn(colon, G_CSET_DIGITS ":,")] ? (size_t)(colon - word)
								  : strlen(word);
}

/* Each gives the part of a word that counts. */
typedef Span (*WordFilter)(Span word);

static Span whole_word(Span word)
{
	return word;
}

static Span without_folders(Span word)
{
	for (size_t i = word.length; i-- > 0;)
		if (word.data[i] == '/' && i + 1 < word.length)
			return text_skip(word, i + 1);
	return word;
}

/* A name has more than letters, hyphens, apostrophes and the punctuation around a word. */
static Span unless_name(Span word)
{
	const char *letters = word.data + strspn(word.data, "(");
	const char *end = letters + strspn(letters, G_CSET_a_2_z G_CSET_A_2_Z "-'");
	end += strspn(end, "),:;");
	return end >= word.data + word.length ? word : text_of("");
}

/* Appends the words of `message` that tell it apart: not its numbers, and not its example. */
static void append_gist(GString *out, const char *message, WordFilter filter)
{
	const char *example = strstr(message, ", such as ");
	g_autofree char *words =
		g_strndup(message, example ? (size_t)(example - message) : strlen(message));
	bool follows_count = false;
	for (char *rest = words, *word; (word = strsep(&rest, " "));) {
		size_t length = length_without_number(word);
		if (!follows_count) { /* a noun, which may be singular or plural */
			Span kept = filter((Span){ word, length });
			g_string_append_c(g_string_append_len(out, kept.data, (gssize)kept.length),
					  ' ');
		}
		follows_count = length == 0 || (follows_count && strcmp(word, "more") == 0);
	}
}

static char *make_key(FindingCode code, const char *file, const char *message, WordFilter filter)
{
	GString *key = g_string_new(NULL);
	/* This one is about the whole launch, and stands at whichever layer is the largest. */
	bool has_place = code != FINDING_LAUNCH_TOO_LARGE;
	g_string_printf(key, "%s %s\n", finding_code_describe(code)->name, has_place ? file : "");
	append_gist(key, message, filter);
	return g_string_free(key, FALSE);
}

char *finding_identity_at(const Finding *finding, const char *file)
{
	return make_key(finding->code, file, finding->message, whole_word);
}

char *finding_identity(const Finding *finding)
{
	return finding_identity_at(finding, finding->file);
}

char *finding_shape(const Finding *finding)
{
	return make_key(finding->code, "", finding->message, unless_name);
}

/*
 * Which findings are new
 */

/* Two findings are a pair if they have the same key. */
typedef char *(*KeyMaker)(const Finding *finding);

static char *key_with_line(const Finding *finding)
{
	return g_strdup_printf("%d %d %s\n%s", finding->code, finding->line, finding->file,
			       finding->message);
}

/* A relative import or pattern names another path once its file has moved. */
static char *key_without_folders(const Finding *finding)
{
	return make_key(finding->code, finding->file, finding->message, without_folders);
}

/* Takes pairs out of the two lists, which own nothing. What is left keeps its order. */
static void remove_pairs(GPtrArray *after, GPtrArray *before, KeyMaker key_of)
{
	g_autoptr(GHashTable) waiting = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
							      (GDestroyNotify)g_ptr_array_unref);
	for (guint i = 0; i < before->len; i++) {
		g_autofree char *key = key_of(before->pdata[i]);
		GPtrArray *alike = g_hash_table_lookup(waiting, key);
		if (!alike) {
			alike = g_ptr_array_new();
			g_hash_table_insert(waiting, g_steal_pointer(&key), alike);
		}
		g_ptr_array_add(alike, before->pdata[i]);
	}
	guint kept = 0;
	for (guint i = 0; i < after->len; i++) {
		g_autofree char *key = key_of(after->pdata[i]);
		GPtrArray *alike = g_hash_table_lookup(waiting, key);
		if (alike && alike->len > 0)
			g_ptr_array_remove_index(alike, alike->len - 1);
		else
			after->pdata[kept++] = after->pdata[i];
	}
	g_ptr_array_set_size(after, (int)kept);

	g_ptr_array_set_size(before, 0);
	GHashTableIter groups;
	g_hash_table_iter_init(&groups, waiting);
	for (void *alike; g_hash_table_iter_next(&groups, NULL, &alike);)
		g_ptr_array_extend(before, alike, NULL, NULL);
}

/* A new list with the same findings, which owns none. */
static GPtrArray *borrow(const GPtrArray *findings)
{
	GPtrArray *copy = g_ptr_array_sized_new(findings->len);
	g_ptr_array_extend(copy, (GPtrArray *)findings, NULL, NULL);
	return copy;
}

/* Those that have stayed in place pair first, so that the surplus is the one that was added. */
static void remove_same(GPtrArray *after, GPtrArray *before)
{
	remove_pairs(after, before, key_with_line);
	remove_pairs(after, before, finding_identity);
}

GPtrArray *findings_subtract(const GPtrArray *after, const GPtrArray *before)
{
	GPtrArray *surplus = borrow(after);
	g_autoptr(GPtrArray) gone = borrow(before);
	remove_same(surplus, gone);
	return surplus;
}

/* The length of the longest renamed path that `text` starts with, as whole words; or 0. */
static size_t match_renamed(const char *text, GHashTable *renames, const char **new_path)
{
	size_t longest = 0;
	g_autofree char *start = g_strndup(text, MAX_NAME_BYTES);
	for (size_t length = 1; start[length - 1]; length++) {
		char next = start[length];
		if (next && !text_is_one_of(next, " :,;)\"'"))
			continue;
		start[length] = '\0';
		const char *found = g_hash_table_lookup(renames, start);
		start[length] = next;
		if (found) {
			longest = length;
			*new_path = found;
		}
	}
	return longest;
}

/* A new string with `message`, in which files have their new names. */
static char *rename_in(const char *message, GHashTable *renames)
{
	GString *out = g_string_new(NULL);
	for (const char *at = message; *at;) {
		bool starts_word = at == message || text_is_one_of(at[-1], " @(\"'");
		const char *new_path = NULL;
		size_t length = starts_word ? match_renamed(at, renames, &new_path) : 0;
		if (length)
			g_string_append(out, new_path);
		else
			g_string_append_c(out, *at);
		at += MAX(length, 1);
	}
	return g_string_free(out, FALSE);
}

GPtrArray *findings_subtract_renamed(const GPtrArray *after, const GPtrArray *before,
				     const char *repository, GHashTable *renames)
{
	GPtrArray *surplus = borrow(after);
	g_autoptr(GPtrArray) gone = borrow(before);
	remove_same(surplus, gone);
	if (surplus->len == 0 || g_hash_table_size(renames) == 0)
		return surplus;

	/* What is left, as it would read today. */
	g_autoptr(GPtrArray) copies = g_ptr_array_new_with_free_func((GDestroyNotify)finding_free);
	g_autoptr(GPtrArray) moved = g_ptr_array_new();
	g_autoptr(GPtrArray) stayed = g_ptr_array_new();
	for (guint i = 0; i < gone->len; i++) {
		const Finding *old = gone->pdata[i];
		const char *relative = path_below(repository, old->file);
		const char *new_path = relative ? g_hash_table_lookup(renames, relative) : NULL;
		g_autofree char *file =
			new_path ? path_join(repository, new_path) : g_strdup(old->file);
		Finding *copy = finding_new(old->code, file, old->line,
					    rename_in(old->message, renames), NULL);
		g_ptr_array_add(copies, copy);
		g_ptr_array_add(new_path ? moved : stayed, copy);
	}
	remove_same(surplus, stayed);
	remove_same(surplus, moved);
	remove_pairs(surplus, moved, key_without_folders);
	return surplus;
}
