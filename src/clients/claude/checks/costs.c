/* Tokens that are spent for nothing, or too many at once. */
#include "checks.h"

#include "../definitions/agent_listing.h"
#include "../launch.h"
#include "../names.h"

#include <string.h>

#define ADVISED_MAX_LAUNCH_TOKENS 10000
#define ADVISED_MAX_LISTING_TOKENS 2000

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
		finding_set_tokens(
			checker_report(
				checker, FINDING_LAUNCH_TOO_LARGE,
				largest->real ? largest->real : largest->file, 0,
				g_strdup_printf(
					"every conversation starts with %s in %s, and this is the "
					"largest (%s)",
					display_count(total, "token").text,
					display_count(launch->layers->len, "layer").text,
					checker_tokens(checker, largest->content).text),
				g_strdup("get under 10,000: move text to rules with paths, to a "
					 "folder's " CLAUDE_MD ", or to skills")),
			total);
}

/* Reports the listing of agents if it is large, at the file of its longest line. */
static void check_agent_listing(Checker *checker)
{
	const Agents *agents = claude_state(checker->launch)->agents;
	TokenFamily family = checker->launch->model.family;
	g_autoptr(GArray) lines = extras_new();
	if (agents)
		agent_listing_add(agents, lines);
	size_t total = extras_tokens(lines, family);
	if (total <= ADVISED_MAX_LISTING_TOKENS)
		return;
	const Extra *longest = &g_array_index(lines, Extra, 0);
	for (guint i = 1; i < lines->len; i++)
		if (content_tokens(g_array_index(lines, Extra, i).content, family) >
		    content_tokens(longest->content, family))
			longest = &g_array_index(lines, Extra, i);
	Finding *finding = checker_report(
		checker, FINDING_LISTING_LARGE, longest->decision->file, 0,
		g_strdup_printf("the listing of %s adds %s to every conversation, and this one's "
				"line is the longest (%s)",
				display_count(lines->len, "agent").text,
				display_count(total, "token").text,
				checker_tokens(checker, longest->content).text),
		g_strdup("shorten the descriptions, and move examples to the agents' prompts"));
	finding_set_tokens(finding, total);
}

/* Reports each plugin whose lines in the listing of skills are many. */
static void check_plugin_costs(Checker *checker)
{
	g_autoptr(GArray) costs = launch_plugin_costs(checker->launch);
	for (guint i = 0; i < costs->len; i++) {
		const PluginCost *cost = &g_array_index(costs, PluginCost, i);
		if (cost->skill_tokens <= ADVISED_MAX_LISTING_TOKENS)
			continue;
		Finding *finding = checker_report(
			checker, FINDING_LISTING_LARGE, cost->plugin->file, 0,
			display_printf("the %s of the plugin %s add %s to every conversation",
				       display_count(cost->skills, "skill").text,
				       cost->plugin->name,
				       display_count(cost->skill_tokens, "token").text),
			g_strdup("enable it only in the projects that need it"));
		finding_set_tokens(finding, cost->skill_tokens);
	}
}

/* Few texts have the same length, so this hash need not read them in each of many contexts. */
static guint length_hash(const void *bytes)
{
	return (guint)g_bytes_get_size((GBytes *)bytes);
}

/* Whether the file holds only imports, such as "@AGENTS.md". Many folders may have that text. */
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
	Finding *finding = checker_report(
		checker, FINDING_TEXT_TWICE, blamed->spelled, 0,
		g_strdup_printf("the same text loads twice (%s each time): as this file and as %s",
				checker_tokens(checker, blamed->document->trimmed).text, other),
		g_strdup("delete one of them, or the link or import that brings it in"));
	finding_set_tokens(
		finding, content_tokens(blamed->document->trimmed, checker->launch->model.family));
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
	check_agent_listing(checker);
	check_plugin_costs(checker);
	g_autoptr(GHashTable) texts = g_hash_table_new(length_hash, g_bytes_equal);
	g_autoptr(GHashTable) reported = g_hash_table_new(NULL, NULL);
	const GPtrArray *contexts = checker->inventory->contexts;
	for (guint i = 0; i < contexts->len; i++)
		check_repeats(checker, contexts->pdata[i], texts, reported);
}
