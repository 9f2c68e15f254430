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

#include <string.h>

/* The advice for each tries some patterns on every file. */
#define MAX_ADVISED 64

typedef struct {
	Checker *checker;
	GHashTable *rules;    /* the real paths of those that have one list for both clients */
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
	GHashTable *rules = g_hash_table_new(g_str_hash, g_str_equal);
	const GPtrArray *decisions = checker->inventory->decisions;
	for (guint i = 0; i < decisions->len; i++) {
		const Decision *rule = decisions->pdata[i];
		if (rule->kind == KIND_RULE && rule->code == DECISION_LOADS &&
		    has_one_list(rule->document))
			g_hash_table_add(rules, (char *)rule->real);
	}
	return rules;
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

/*
 * Whether both clients match the same files of `folder` by `rewritten`, and those are the ones that
 * Claude Code matches by `pattern`, or else that Copilot CLI does. Most rewritings fail on
 * `example`, which is one of the paths, so that is tried first.
 */
static bool works_for_both(const Checker *checker, const char *folder, const char *pattern,
			   const char *rewritten, bool as_claude, const char *example)
{
	g_auto(Readings) old = readings_of(pattern);
	g_auto(Readings) new = readings_of(rewritten);
	bool takes_any = false;
	for (guint i = 0; i <= checker->paths->len; i++) {
		const char *path = i > 0 ? checker->paths->pdata[i - 1] : example;
		const char *inside = *folder ? path_below(folder, path) : path;
		if (!inside)
			continue;
		bool is_meant = as_claude ? takes(old.claude, inside) : takes(old.copilot, path);
		if (takes(new.copilot, path) != is_meant || takes(new.claude, inside) != is_meant)
			return false;
		takes_any |= is_meant;
	}
	return takes_any;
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
	const char *start = pattern + (g_str_has_prefix(pattern, "./") ? strlen("./") : 0);
	Span span = text_of(start + strspn(start, "/"));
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

/* A new string with a pattern, in quotes, for which works_for_both() holds; or NULL. */
static char *rewrite(const Checker *checker, const Difference *difference, const char *pattern,
		     bool as_claude)
{
	const char *folder =
		path_below(checker->options->repository, difference->claude->decision->base);
	g_autoptr(GPtrArray) ways = list_rewritings(pattern, difference->path);
	for (guint i = 0; folder && i < ways->len; i++)
		if (strcmp(ways->pdata[i], pattern) != 0 &&
		    works_for_both(checker, folder, pattern, ways->pdata[i], as_claude,
				   difference->path))
			return scope_quote(ways->pdata[i]);
	return NULL;
}

static char *advise(const Comparison *comparison, const Difference *difference, const char *pattern)
{
	const Checker *checker = comparison->checker;
	bool may_try = *pattern != '!' && g_hash_table_size(comparison->reported) <= MAX_ADVISED;
	g_autofree char *as_claude = may_try ? rewrite(checker, difference, pattern, true) : NULL;
	g_autofree char *as_copilot = may_try ? rewrite(checker, difference, pattern, false) : NULL;
	if (as_claude && as_copilot)
		return display_printf(
			"write %s for the files that Copilot CLI matches now, or %s for "
			"those of Claude Code; both clients read these alike",
			as_copilot, as_claude);
	if (as_claude || as_copilot)
		return display_printf("write %s, which both clients read as %s does now",
				      as_claude ? as_claude : as_copilot,
				      as_claude ? "Claude Code" : "Copilot CLI");
	return g_strdup(
		"give Copilot CLI patterns of its own in \"" APPLY_TO_KEY "\": from the root, "
		"in exact letter case, one to an item, and without ! or a slash at the start");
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
static bool is_by_pattern(const Comparison *comparison, const Outcome *outcome)
{
	const Decision *rule = outcome->decision;
	return (outcome->code == DECISION_LOADS || outcome->code == DECISION_NO_MATCH) &&
	       rule->kind == KIND_RULE && rule->code == DECISION_LOADS &&
	       g_hash_table_contains(comparison->rules, rule->real);
}

static void compare(const Comparison *comparison, const char *path, const Context *claude,
		    const Context *copilot)
{
	g_autofree char *absolute = path_join(comparison->checker->options->repository, path);
	g_autoptr(GArray) theirs = context_outcomes(claude, absolute);
	g_autoptr(GArray) ours = context_outcomes(copilot, absolute);
	g_autoptr(GHashTable) by_file = g_hash_table_new(g_str_hash, g_str_equal);
	for (guint i = 0; i < ours->len; i++) {
		Outcome *outcome = &g_array_index(ours, Outcome, i);
		if (is_by_pattern(comparison, outcome))
			g_hash_table_insert(by_file, (char *)outcome->decision->real, outcome);
	}
	for (guint i = 0; i < theirs->len; i++) {
		const Outcome *outcome = &g_array_index(theirs, Outcome, i);
		const Outcome *other =
			is_by_pattern(comparison, outcome) && outcome->decision->base
				? g_hash_table_lookup(by_file, outcome->decision->real)
				: NULL;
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
	g_autoptr(GHashTable) seen =
		g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_hash_table_unref);
	for (guint i = 0; i < checker->paths->len; i++) {
		const Context *copilot = checker->contexts->pdata[i];
		if (copilot->key.outside || copilot->key.target != TARGET_FILE)
			continue;
		g_autofree char *path = path_join(options.repository, checker->paths->pdata[i]);
		const Context *claude = resolver_resolve_known(resolver, path, SOURCE_FILE);
		if (note_pair(seen, copilot, claude))
			compare(&(Comparison){ checker, rules, reported }, checker->paths->pdata[i],
				claude, copilot);
	}
}
