/* Tokens that are spent for nothing, or too many at once. */
#include "checks.h"

#include "../names.h"

#include <string.h>

#define ADVISED_MAX_LAUNCH_TOKENS 10000

static void check_launch(Checker *checker)
{
	const Context *launch = checker->inventory->launch;
	size_t total = context_cost(launch).total;
	if (total <= ADVISED_MAX_LAUNCH_TOKENS)
		return;
	const Decision *largest = NULL;
	for (guint i = 0; i < launch->layers->len; i++) {
		const Decision *layer = context_layer(launch, i);
		if (!largest ||
		    context_tokens_of(launch, layer) > context_tokens_of(launch, largest))
			largest = layer;
	}
	if (largest)
		checker_report(
			checker, FINDING_LAUNCH_TOO_LARGE,
			largest->real ? largest->real : largest->file, 0,
			g_strdup_printf("every conversation starts with %s in %s, and this is the "
					"largest (%s)",
					display_count(total, "token").text,
					display_count(launch->layers->len, "layer").text,
					checker_tokens(checker, largest->content).text),
			g_strdup("get under 10,000: move text to rules with paths, to a "
				 "folder's " CLAUDE_MD ", or to skills"));
}

/* Thousands of contexts are searched, and few texts share a length. */
static guint length_hash(const void *bytes)
{
	return (guint)g_bytes_get_size((GBytes *)bytes);
}

/* Such as "@AGENTS.md", which many folders rightly have. */
static bool is_only_imports(const Document *document)
{
	Span rest = content_span(document->trimmed);
	for (Span line; text_next_line(&rest, &line);)
		if (text_trim(line).length > 0 && !text_starts_with(text_trim(line), "@") &&
		    !text_starts_with(line, "#"))
			return false;
	return document->markdown->mentions->len > 0;
}

static void report_twice(Checker *checker, const Decision *first, const Decision *second)
{
	if (is_only_imports(second->document))
		return;
	bool swap = first->phase == second->phase && strcmp(first->spelled, second->spelled) > 0;
	const Decision *blamed = swap ? first : second;
	g_autofree char *other = display_path(checker->options, (swap ? second : first)->file);
	checker_report(
		checker, FINDING_TEXT_TWICE, blamed->spelled, 0,
		g_strdup_printf("the same text loads twice (%s each time): as this file and as %s",
				checker_tokens(checker, blamed->document->trimmed).text, other),
		g_strdup("delete one of them, or the link or import that brings it in"));
}

static void check_repeats(Checker *checker, const Context *context, GHashTable *texts,
			  GHashTable *reported)
{
	g_hash_table_remove_all(texts);
	for (guint i = 0; i < context->layers->len; i++) {
		const Decision *layer = context_layer(context, i);
		GBytes *text =
			layer->document ? layer->document->trimmed->bytes : layer->content->bytes;
		const Decision *first = g_hash_table_lookup(texts, text);
		if (!first)
			g_hash_table_insert(texts, text, (void *)layer);
		else if (layer->document && first->document &&
			 g_hash_table_add(reported, (char *)layer->spelled))
			report_twice(checker, first, layer);
	}
}

void check_costs(Checker *checker)
{
	check_launch(checker);
	g_autoptr(GHashTable) texts = g_hash_table_new(length_hash, g_bytes_equal);
	g_autoptr(GHashTable) reported = g_hash_table_new(NULL, NULL);
	const GPtrArray *contexts = checker->inventory->contexts;
	for (guint i = 0; i < contexts->len; i++)
		check_repeats(checker, contexts->pdata[i], texts, reported);
}
