/*
 * Both clients read the `paths` of a rule, each in its own dialect. What each makes of them is
 * asked of its resolver, for every file of the repository.
 */
#include "checks.h"

#include "../names.h"
#include "../reading.h"
#include "../scope_advice.h"
#include "ctxfs/base/path.h"
#include "ctxfs/clients/claude.h"
#include "rewriting.h"

#include <string.h>

#define OWN_PATTERNS_ADVICE                                                                        \
	"give Copilot CLI patterns of its own in \"" APPLY_TO_KEY "\": from the root, "            \
	"in exact letter case, one to an item, and without ! or a slash at the start"

typedef struct {
	Checker *checker;
	Rewriter *rewriter;
	GHashTable *rules; /* Copilot CLI's Document of each that has one list for both clients */
	GHashTable *reported; /* each Pattern, or else the Document of a rule */
} Comparison;

/* What the two clients decide about one rule for one path. */
typedef struct {
	const char *path;
	const Outcome *claude, *copilot;
} Difference;

/* An `applyTo` that says something else shows that the author knows of the two dialects. */
static bool has_one_list(const Document *rule)
{
	if (!front_matter_key_line(rule->front_matter, PATHS_KEY))
		return false;
	if (g_strcmp0(reading_of(rule)->scope_key, APPLY_TO_KEY) != 0)
		return true;
	g_autoptr(PatternList) paths =
		pattern_list_new_exact(document_field(rule, PATHS_KEY), NULL);
	return paths && pattern_lists_equal(paths, rule->paths);
}

static GHashTable *find_shared_rules(const Checker *checker)
{
	GHashTable *rules = g_hash_table_new(NULL, NULL);
	const GPtrArray *decisions = checker->inventory->decisions;
	for (guint i = 0; i < decisions->len; i++) {
		const Decision *rule = decisions->pdata[i];
		if (rule->kind == KIND_RULE && rule->code == DECISION_LOADS &&
		    has_one_list(rule->document))
			g_hash_table_add(rules, rule->document);
	}
	return rules;
}

/* Claude Code splits an item of a list at its commas and trims it. Copilot CLI takes it whole. */
static bool copilot_has_pattern(const Difference *difference, const char *pattern)
{
	const PatternList *paths = difference->copilot->decision->document->paths;
	for (size_t i = 0; paths && i < pattern_list_length(paths); i++)
		if (strcmp(pattern_list_get(paths, i)->written, pattern) == 0)
			return true;
	return false;
}

static char *advise(const Comparison *comparison, const Difference *difference, const char *pattern)
{
	const char *folder = path_below(comparison->checker->options->repository,
					difference->claude->decision->base);
	const char *rewriting =
		folder && copilot_has_pattern(difference, pattern)
			? rewriter_advise(comparison->rewriter, folder, pattern, difference->path)
			: NULL;
	return g_strdup(rewriting ? rewriting : OWN_PATTERNS_ADVICE);
}

/* As where *.sol takes a folder out/a.sol/ of build output, which no one would mind. */
static bool is_by_odd_folder(const Pattern *pattern, const char *path)
{
	const char *name = path_name(pattern->expanded);
	return g_str_has_prefix(name, "*.") && !strpbrk(name + 1, "*?[") &&
	       !copilot_name_ends_with(path, name + 1);
}

/* For a path that only Copilot CLI gives the rule to. A negation may have failed to take it out. */
static const Pattern *find_culprit(const Difference *difference)
{
	const PatternList *paths = difference->copilot->decision->document->paths;
	for (size_t i = 0; paths && i < pattern_list_length(paths); i++)
		if (*pattern_list_get(paths, i)->written == '!')
			return pattern_list_get(paths, i);
	return difference->copilot->pattern;
}

static void report(const Comparison *comparison, const Difference *difference)
{
	Checker *checker = comparison->checker;
	const Decision *rule = difference->copilot->decision;
	bool is_copilots = difference->copilot->code == DECISION_LOADS;
	const Pattern *pattern =
		is_copilots ? find_culprit(difference) : difference->claude->pattern;
	if ((!is_copilots && is_by_odd_folder(pattern, difference->path)) ||
	    !g_hash_table_add(comparison->reported, pattern ? (void *)pattern : rule->document))
		return;

	g_autofree char *effect =
		display_printf("%s gives this rule to %s, and %s does not",
			       is_copilots ? "Copilot CLI" : "Claude Code", difference->path,
			       is_copilots ? "Claude Code" : "Copilot CLI");
	LostScope lost = scope_find_loss(rule->document);
	Finding *finding = NULL;
	if (pattern)
		finding = checker_report_at(
			checker, FINDING_PATTERN_DIFFERS, rule->real, pattern->range,
			display_printf("%s has two meanings: %s", pattern->written, effect),
			advise(comparison, difference, pattern->written));
	else if (lost.fault)
		finding = checker_report(
			checker, FINDING_PATTERN_DIFFERS, rule->real, lost.line,
			g_strdup_printf("%s: for Copilot CLI, %s", effect, lost.fault),
			g_strdup(lost.fix));
	if (is_copilots)
		checker_charge(checker, finding, rule->content);
}

/* Whether nothing but the rule's patterns has decided. */
static bool is_by_pattern(const Outcome *outcome)
{
	const Decision *rule = outcome->decision;
	return (outcome->code == DECISION_LOADS || outcome->code == DECISION_NO_MATCH) &&
	       rule->kind == KIND_RULE && rule->code == DECISION_LOADS;
}

/* Compares the two contexts of `path`, whose absolute form is `absolute`. */
static void compare(const Comparison *comparison, const char *path, const char *absolute,
		    const Context *claude, const Context *copilot)
{
	g_autoptr(GArray) ours = context_outcomes(copilot, absolute);
	g_autoptr(GHashTable) by_file = g_hash_table_new(g_str_hash, g_str_equal);
	for (guint i = 0; i < ours->len; i++) {
		Outcome *outcome = &g_array_index(ours, Outcome, i);
		if (is_by_pattern(outcome) &&
		    g_hash_table_contains(comparison->rules, outcome->decision->document))
			g_hash_table_insert(by_file, (char *)outcome->decision->real, outcome);
	}
	g_autoptr(GArray) theirs = context_outcomes(claude, absolute);
	for (guint i = 0; i < theirs->len; i++) {
		const Outcome *outcome = &g_array_index(theirs, Outcome, i);
		if (!is_by_pattern(outcome) || !outcome->decision->base)
			continue;
		const Outcome *other = g_hash_table_lookup(by_file, outcome->decision->real);
		if (other && other->code != outcome->code)
			report(comparison, &(Difference){ path, outcome, other });
	}
}

/* Returns whether the pair is new. `seen` leads from a context to the set of its partners. */
static bool note_pair(GHashTable *seen, const Context *one, const Context *other)
{
	GHashTable *partners = g_hash_table_lookup(seen, one);
	if (!partners) {
		partners = g_hash_table_new(NULL, NULL);
		g_hash_table_insert(seen, (void *)one, partners);
	}
	return g_hash_table_add(partners, (void *)other);
}

void copilot_check_differences(Checker *checker)
{
	g_autoptr(GHashTable) rules = find_shared_rules(checker);
	if (g_hash_table_size(rules) == 0)
		return;
	LaunchOptions options = launch_options_for_client(checker->options, &claude_client);
	g_autoptr(Resolver) resolver = resolver_new(checker->source, &options);
	g_autoptr(GHashTable) reported = g_hash_table_new(NULL, NULL);
	g_autoptr(Rewriter) rewriter = rewriter_new(checker->paths);
	const Comparison comparison = { checker, rewriter, rules, reported };
	g_autoptr(GHashTable) seen =
		g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_hash_table_unref);
	for (guint i = 0; i < checker->paths->len; i++) {
		const Context *copilot = checker->contexts->pdata[i];
		if (copilot->key.outside || copilot->key.target != TARGET_FILE)
			continue;
		g_autofree char *path = path_join(options.repository, checker->paths->pdata[i]);
		const Context *claude = resolver_resolve_known(resolver, path, SOURCE_FILE);
		if (note_pair(seen, copilot, claude))
			compare(&comparison, checker->paths->pdata[i], path, claude, copilot);
	}
}
