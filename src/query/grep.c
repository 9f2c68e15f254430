#include "ctxfs/query/grep.h"

#include "ctxfs/base/error.h"
#include "ctxfs/engine/privacy.h"
#include "ctxfs/syntax/credential.h"

#include <string.h>

/* PCRE takes its limits from the start of a pattern, and GRegex has no other way to set them. */
#define REGEX_LIMITS "(*LIMIT_RECURSION=10000)"

GRegex *grep_compile(const char *pattern, bool ignore_case, bool is_fixed, GError **error)
{
	if (!g_utf8_validate(pattern, -1, NULL)) {
		error_set(error, "cannot use the pattern: it is not UTF-8");
		return NULL;
	}
	g_autofree char *source = is_fixed ? g_regex_escape_string(pattern, -1) : g_strdup(pattern);
	g_autofree char *limited = g_strconcat(REGEX_LIMITS, source, NULL);
	g_autoptr(GError) fault = NULL;
	GRegex *regex = g_regex_new(limited, ignore_case ? G_REGEX_CASELESS : 0, 0, &fault);
	if (!regex) {
		const char *cause = g_strrstr(fault->message, ": "); /* after the pattern */
		error_set(error, "cannot use the pattern '%s': %s; -F takes it as plain text",
			  pattern, cause ? cause + 2 : fault->message);
	}
	return regex;
}

static void count_path(G_GNUC_UNUSED const char *path, const Context *context, void *counts)
{
	size_t files = GPOINTER_TO_SIZE(g_hash_table_lookup(counts, context));
	g_hash_table_insert(counts, (void *)context, GSIZE_TO_POINTER(files + 1));
}

/* `by_file` maps the name of each layer so far to its GrepLayer. */
static void add_layers(GHashTable *by_file, const Context *context, size_t files)
{
	g_autoptr(GPtrArray) decisions = context_files(context);
	for (guint i = 0; i < decisions->len; i++) {
		const Decision *decision = decisions->pdata[i];
		if (!decision_written(decision))
			continue;
		GrepLayer *layer = g_hash_table_lookup(by_file, decision->file);
		if (!layer) {
			layer = g_memdup2(&(GrepLayer){ .decision = decision }, sizeof(GrepLayer));
			g_hash_table_insert(by_file, (char *)decision->file, layer);
		}
		if (decision_is_less_cut(decision, layer->decision))
			layer->decision = decision;
		if (layer->last_context != context) /* it may be sent twice */
			layer->files += files;
		layer->last_context = context;
	}
}

static int by_falling_reach(const void *a, const void *b)
{
	const GrepLayer *one = *(GrepLayer *const *)a;
	const GrepLayer *other = *(GrepLayer *const *)b;
	if (one->files != other->files)
		return one->files < other->files ? 1 : -1;
	return strcmp(one->decision->file, other->decision->file);
}

static void layer_free(void *data)
{
	GrepLayer *layer = data;
	g_free(layer->masked);
	g_free(layer);
}

Grep *grep_new(const Survey *survey, GError **error)
{
	g_autoptr(GHashTable) counts = g_hash_table_new(NULL, NULL);
	if (!survey_run(survey, count_path, counts, error))
		return NULL;
	g_autoptr(GHashTable) by_file =
		g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
	add_layers(by_file, resolver_launch(survey->resolver), 0);
	GHashTableIter walk;
	g_hash_table_iter_init(&walk, counts);
	for (void *context, *files; g_hash_table_iter_next(&walk, &context, &files);)
		add_layers(by_file, context, GPOINTER_TO_SIZE(files));

	Grep *grep = g_new0(Grep, 1);
	grep->options = survey->options;
	grep->layers = g_ptr_array_new_with_free_func(layer_free);
	grep->matches = g_array_new(FALSE, FALSE, sizeof(GrepMatch));
	g_hash_table_iter_init(&walk, by_file);
	for (void *layer; g_hash_table_iter_next(&walk, NULL, &layer);) {
		if (privacy_withholds_text(grep->options, ((GrepLayer *)layer)->decision))
			grep->withheld++;
		else
			g_ptr_array_add(grep->layers, g_memdup2(layer, sizeof(GrepLayer)));
	}
	g_ptr_array_sort(grep->layers, by_falling_reach);
	return grep;
}

void grep_free(Grep *grep)
{
	g_ptr_array_unref(grep->layers);
	g_array_unref(grep->matches);
	g_free(grep);
}

/* The same line in a copy of the layer's text. All is masked at once, as a key has many lines. */
static Span mask_line(GrepLayer *layer, Span line)
{
	Span text = content_span(decision_written(layer->decision));
	if (!layer->masked)
		layer->masked = credential_mask(text);
	return (Span){ layer->masked + (line.data - text.data), line.length };
}

static bool search_line(Grep *grep, const GRegex *regex, GrepLayer *layer, DocumentLine line,
			GError **error)
{
	g_autoptr(GMatchInfo) found = NULL;
	g_autoptr(GError) fault = NULL;
	Span text = line.text;
	if (g_regex_match_full(regex, text.data, (gssize)text.length, 0, 0, &found, &fault)) {
		int start = 0, end = 0;
		g_match_info_fetch_pos(found, 0, &start, &end);
		line.text = grep->options->reveal ? text : mask_line(layer, text);
		GrepMatch match = { layer, line, MIN(start, end), end };
		g_array_append_val(grep->matches, match);
	}
	return !fault ||
	       error_set(error, "the pattern backtracks too much at %s:%d; simplify it, or use -F",
			 display_relative(grep->options, layer->decision->file), line.number);
}

bool grep_search(Grep *grep, const GRegex *regex, GError **error)
{
	for (guint i = 0; i < grep->layers->len; i++) {
		GrepLayer *layer = grep->layers->pdata[i];
		g_autoptr(GArray) lines = document_lines(layer->decision->document,
							 decision_written(layer->decision));
		for (guint j = 0; j < lines->len; j++)
			if (!search_line(grep, regex, layer, g_array_index(lines, DocumentLine, j),
					 error))
				return false;
	}
	return true;
}
