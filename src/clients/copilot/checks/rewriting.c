#include "rewriting.h"

#include "../scope_advice.h"
#include "ctxfs/base/path.h"
#include "ctxfs/clients/claude.h"

#include <string.h>

/* The advice for each pattern tries some others on many files. */
#define MAX_ADVISED 64

struct Rewriter {
	const GPtrArray *paths;
	GPtrArray *lower_paths; /* the same in lower case; empty until they are needed */
	GHashTable *advice;     /* the arguments of rewriter_advise() -> its answer */
};

/* One pattern to rewrite. */
typedef struct {
	const char *folder, *pattern, *example;
	GPtrArray *paths; /* `example`, and then all that it or a rewriting could match */
} Task;

Rewriter *rewriter_new(const GPtrArray *paths)
{
	Rewriter *rewriter = g_new(Rewriter, 1);
	*rewriter = (Rewriter){ paths, g_ptr_array_new_with_free_func(g_free),
				g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free) };
	return rewriter;
}

void rewriter_free(Rewriter *rewriter)
{
	g_hash_table_unref(rewriter->advice);
	g_ptr_array_unref(rewriter->lower_paths);
	g_free(rewriter);
}

/* A new string: `pattern` with both cases of each letter that `path` has in the other case. */
static char *allow_case_of(const char *path, const char *pattern)
{
	g_autofree char *lower_path = g_ascii_strdown(path, -1);
	GString *result = g_string_new(NULL);
	while (*pattern) {
		size_t length = 1;
		while (g_ascii_isalpha(*pattern) && g_ascii_isalpha(pattern[length]))
			length++;
		g_autofree char *word = g_strndup(pattern, length);
		g_autofree char *lower = g_ascii_strdown(word, -1);
		const char *found = strstr(path, word) ? NULL : strstr(lower_path, lower);
		for (size_t i = 0; i < length; i++) {
			char other = found ? path[found - lower_path + i] : word[i];
			if (other == word[i])
				g_string_append_c(result, other);
			else
				g_string_append_printf(result, "[%c%c]", word[i], other);
		}
		pattern += length;
	}
	return g_string_free(result, FALSE);
}

/* A new list of ways to write `pattern` that both clients may read alike, the plainest first. */
static GPtrArray *list_rewritings(const char *pattern, const char *path)
{
	Span span = text_of(scope_skip_root(pattern));
	if (text_ends_with(span, "/**") || text_ends_with(span, "/*") || text_ends_with(span, "/"))
		span.length = text_find_last(span, '/') - span.data;
	g_autofree char *core = g_strndup(span.data, span.length);
	GPtrArray *ways = g_ptr_array_new_with_free_func(g_free);
	g_ptr_array_add(ways, g_strdup(core));
	g_ptr_array_add(ways, g_strconcat(core, "/**/*", NULL));
	g_ptr_array_add(ways, g_strconcat("**/", core, NULL));
	g_ptr_array_add(ways, g_strconcat("**/", core, "/**", NULL));
	g_ptr_array_add(ways, g_strconcat(core, "{,/**}", NULL));
	g_ptr_array_add(ways, g_strconcat("**/", core, "{,/**}", NULL));
	g_ptr_array_add(ways, allow_case_of(path, pattern));
	return ways;
}

/*
 * A new string with a word, in lower case, that a path must have in some case to match `pattern` or
 * one of its rewritings. It may be empty. Only the text before the first class, choice, escape or
 * negation is sure to stand for itself.
 */
static char *find_needed_word(const char *pattern)
{
	size_t plain = strcspn(pattern, "[{\\!");
	Span longest = text_of("");
	for (size_t at = 0; at < plain; at++) {
		Span word = { pattern + at, 0 };
		for (; g_ascii_isalnum(pattern[at]); at++)
			word.length++;
		if (word.length > longest.length)
			longest = word;
	}
	return g_ascii_strdown(longest.data, (gssize)longest.length);
}

/* A new list for the `paths` of a task. Most rewritings fail on the example, so that is first. */
static GPtrArray *list_paths_to_try(Rewriter *rewriter, const char *pattern, const char *example)
{
	const GPtrArray *all = rewriter->paths;
	for (guint i = rewriter->lower_paths->len; i < all->len; i++)
		g_ptr_array_add(rewriter->lower_paths, g_ascii_strdown(all->pdata[i], -1));
	g_autofree char *word = find_needed_word(pattern);
	GPtrArray *paths = g_ptr_array_new();
	g_ptr_array_add(paths, (char *)example);
	for (guint i = 0; i < all->len; i++)
		if (strstr(rewriter->lower_paths->pdata[i], word))
			g_ptr_array_add(paths, all->pdata[i]);
	return paths;
}

/* A pattern as each client reads it. A list is NULL if it takes every file. */
typedef struct {
	PatternList *claude, *copilot;
} Readings;

static Readings readings_of(const char *patterns)
{
	YamlValue value = { YAML_VALUE_STRING, .text = (char *)patterns };
	return (Readings){ claude_client.compile_patterns(&value, NULL),
			   pattern_list_new_exact(&value, NULL) };
}

static void readings_clear(Readings *readings)
{
	pattern_list_free(readings->claude);
	pattern_list_free(readings->copilot);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Readings, readings_clear)

static bool takes(const PatternList *list, const char *path)
{
	return !list || pattern_list_decide(list, path);
}

/* Whether `list` is `pattern` and no other. A comma splits it, and past a limit it is dropped. */
static bool is_read_whole(const PatternList *list, const char *pattern)
{
	if (!list)
		return pattern[strspn(pattern, "*/{,}")] == '\0';
	return pattern_list_length(list) == 0 ||
	       strcmp(pattern_list_get(list, 0)->written, pattern) == 0;
}

/*
 * Whether both clients match the same files by `rewritten`, and those are the ones that Claude Code
 * matches now, or else that Copilot CLI does.
 */
static bool works_for_both(const Task *task, const char *rewritten, bool as_claude)
{
	g_auto(Readings) old = readings_of(task->pattern);
	g_auto(Readings) new = readings_of(rewritten);
	if (!is_read_whole(new.claude, rewritten) || !is_read_whole(new.copilot, rewritten))
		return false;
	bool takes_any = false;
	for (guint i = 0; i < task->paths->len; i++) {
		const char *path = task->paths->pdata[i];
		const char *inside = *task->folder ? path_below(task->folder, path) : path;
		if (!inside)
			continue;
		bool is_meant = as_claude ? takes(old.claude, inside) : takes(old.copilot, path);
		if (takes(new.copilot, path) != is_meant || takes(new.claude, inside) != is_meant)
			return false;
		takes_any |= is_meant;
	}
	return takes_any;
}

/* A new string with a pattern, in quotes, for which works_for_both() holds; or NULL. */
static char *rewrite(const Task *task, bool as_claude)
{
	g_autoptr(GPtrArray) ways = list_rewritings(task->pattern, task->example);
	for (guint i = 0; i < ways->len; i++)
		if (strcmp(ways->pdata[i], task->pattern) != 0 &&
		    works_for_both(task, ways->pdata[i], as_claude))
			return scope_quote(ways->pdata[i]);
	return NULL;
}

static char *advise(const Task *task)
{
	g_autofree char *as_claude = rewrite(task, true);
	g_autofree char *as_copilot = rewrite(task, false);
	if (as_claude && as_copilot)
		return display_printf(
			"write %s for the files that Copilot CLI matches now, or %s for "
			"those of Claude Code; both clients read these alike",
			as_copilot, as_claude);
	if (as_claude || as_copilot)
		return display_printf("write %s, which both clients read as %s does now",
				      as_claude ? as_claude : as_copilot,
				      as_claude ? "Claude Code" : "Copilot CLI");
	return NULL;
}

const char *rewriter_advise(Rewriter *rewriter, const char *folder, const char *pattern,
			    const char *example)
{
	g_autofree char *key = g_strconcat(folder, "//", example, "//", pattern, NULL);
	void *advice = NULL;
	if (g_hash_table_lookup_extended(rewriter->advice, key, NULL, &advice) || *pattern == '!' ||
	    g_hash_table_size(rewriter->advice) == MAX_ADVISED)
		return advice;
	g_autoptr(GPtrArray) paths = list_paths_to_try(rewriter, pattern, example);
	advice = advise(&(Task){ folder, pattern, example, paths });
	g_hash_table_insert(rewriter->advice, g_steal_pointer(&key), advice);
	return advice;
}
