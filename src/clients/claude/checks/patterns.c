/* What a rule's patterns do to the files of this repository. */
#include "checks.h"

#include "../explain/pattern_advice.h"
#include "ctxfs/base/path.h"
#include "ctxfs/engine/client.h"
#include "front_matter_edits.h"

#include <string.h>

/* Each of these tries one pattern on every file, so a hostile rule must not have thousands made. */
#define MAX_SUSPECTS_A_RULE 32

/* What one pattern of a rule does to the repository's files. */
typedef struct {
	const char *intended; /* a file that its author surely meant */
	const char *stray;    /* a file that its author hardly meant */
} PatternUse;

/* `path`, which is relative to the repository, from the rule's base; or NULL if it is not below. */
static const char *from_base(const Checker *checker, const Decision *rule, const char *path)
{
	const char *base = path_below(checker->options->repository, rule->base);
	if (!base)
		return NULL;
	return *base ? path_below(base, path) : path;
}

static bool has_wildcard(const char *text, size_t length)
{
	return strcspn(text, "*?[\\") < length;
}

static bool is_one_folder(const Pattern *pattern)
{
	const char *text = pattern->expanded;
	size_t length = strcspn(text, "/");
	return !pattern->anchored && strcmp(text + length, "/**") == 0 &&
	       !has_wildcard(text, length);
}

static bool is_one_level(const Pattern *pattern)
{
	const char *text = pattern->expanded;
	return g_str_has_suffix(text, "/*") && !has_wildcard(text, strlen(text) - 1);
}

/* Whether the file is where a reader of the pattern would look for it. */
static bool is_intended(const Pattern *pattern, const char *path)
{
	const char *text = pattern->expanded + (*pattern->expanded == '/');
	size_t length = strcspn(text, "*");
	if (is_one_folder(pattern))
		return g_ascii_strncasecmp(text, path, length) == 0;
	return !is_one_level(pattern) || strlen(path) < length || !strchr(path + length, '/');
}

/* `uses` leads from each Pattern that matches a file to its PatternUse. */
static void count_uses(const Checker *checker, GHashTable *uses, const char *path,
		       const Context *context)
{
	const GArray *matches = context->key.matches;
	for (guint i = 0; i < matches->len; i++) {
		const Match *match = &g_array_index(matches, Match, i);
		PatternUse *use = g_hash_table_lookup(uses, match->pattern);
		if (!use) {
			use = g_new0(PatternUse, 1);
			g_hash_table_insert(uses, (void *)match->pattern, use);
		}
		const char *relative = from_base(checker, match->decision, path);
		if (!relative || is_intended(match->pattern, relative))
			use->intended = path;
		else if (!use->stray)
			use->stray = path;
	}
}

/* A file that `pattern` matches, also among those that a sparse or partial clone leaves out. */
static const char *find_listed_file(const Checker *checker, const Decision *rule,
				    const Pattern *pattern)
{
	const RepoFile *file = NULL;
	for (size_t i = 0; (file = file_list_at(checker->files, i)); i++) {
		const char *relative = from_base(checker, rule, file->path);
		if (relative && pattern_matches(pattern, relative))
			return file->path;
	}
	return NULL;
}

static bool matches_left_out_file(const Checker *checker, const Decision *rule)
{
	const PatternList *paths = rule->document->paths;
	for (size_t i = 0; checker_has_gaps(checker) && i < pattern_list_length(paths); i++) {
		const Pattern *pattern = pattern_list_get(paths, i);
		if (i == MAX_SUSPECTS_A_RULE ||
		    (!pattern->negated && find_listed_file(checker, rule, pattern)))
			return true;
	}
	return false;
}

static const char *find_file(const Checker *checker, const Decision *rule, const Pattern *pattern)
{
	for (guint i = 0; i < checker->paths->len; i++) {
		const char *relative = from_base(checker, rule, checker->paths->pdata[i]);
		if (relative && pattern_matches(pattern, relative))
			return checker->paths->pdata[i];
	}
	return checker_has_gaps(checker) ? find_listed_file(checker, rule, pattern) : NULL;
}

/* The bytes of `pattern` in its file. */
static Span written_text(const Decision *rule, const Pattern *pattern)
{
	return (Span){ text_span(rule->document->text).data + pattern->range.start,
		       pattern->range.end - pattern->range.start };
}

static void escape_brackets(Finding *finding, const Decision *rule, const Pattern *pattern)
{
	Span text = written_text(rule, pattern);
	for (size_t i = 0; i < text.length; i++)
		if (text.data[i] == '[')
			front_matter_insert(finding, rule, pattern->range.start + i, "\\");
}

static void drop_leading_dot(Finding *finding, const Decision *rule, const Pattern *pattern)
{
	size_t dot = pattern->range.start + pattern->negated;
	if (!finding || pattern->range.end <= dot ||
	    !text_starts_with(text_skip(written_text(rule, pattern), pattern->negated), "./"))
		return;
	finding_add_fix(finding, rule->real, (TextRange){ dot, dot + 1, 0 }, "");
	finding->moves_layers = true;
}

/* A file with the brackets of the pattern in its name, as Next.js has them. */
static bool check_brackets(Checker *checker, const Decision *rule, const Pattern *pattern)
{
	g_auto(PatternAdvice) advice = advise_brackets(pattern);
	g_autoptr(PatternList) meant =
		advice.fault ? pattern_list_new_single(advice.rewritten) : NULL;
	const char *file = meant && pattern_list_length(meant)
				   ? find_file(checker, rule, pattern_list_get(meant, 0))
				   : NULL;
	if (!file || pattern_matches(pattern, from_base(checker, rule, file)))
		return false;
	Finding *finding = checker_report_at(
		checker, FINDING_PATTERN_DEAD, rule->real, pattern->range,
		display_printf("%s cannot match %s: %s", pattern->expanded, file, advice.fault),
		g_steal_pointer(&advice.fix));
	escape_brackets(finding, rule, pattern);
	return true;
}

/* Returns whether the pattern is reported as one that cannot match. */
static bool check_spelling(Checker *checker, const Decision *rule, const Pattern *pattern)
{
	if (check_brackets(checker, rule, pattern))
		return true;
	g_auto(PatternAdvice) advice = advise_pattern(pattern, rule->base);
	if (!advice.fault)
		return false;
	bool is_dead = advice.is_certain || (pattern->flaw != PATTERN_NEGATED_CLASS &&
					     !find_file(checker, rule, pattern));
	if (!is_dead && pattern->flaw == PATTERN_SOUND)
		return false;
	Finding *finding = checker_report_at(
		checker, is_dead ? FINDING_PATTERN_DEAD : FINDING_PATTERN_MISREAD, rule->real,
		pattern->range,
		display_printf("%s %s: %s", advice.rewritten ? pattern->expanded : pattern->written,
			       is_dead ? "cannot match" : "is misread", advice.fault),
		g_steal_pointer(&advice.fix));
	if (advice.rewritten)
		drop_leading_dot(finding, rule, pattern);
	return is_dead;
}

/* A later pattern may take a file in again on purpose; an earlier one that wins is a surprise. */
static void check_negation(Checker *checker, const Decision *rule, const Pattern *negation)
{
	const char *overruled = NULL;
	bool takes_any_out = false, loses_to_folder = false;
	for (guint i = 0; i < checker->paths->len && !loses_to_folder; i++) {
		const char *relative = from_base(checker, rule, checker->paths->pdata[i]);
		if (!relative || !pattern_matches(negation, relative))
			continue;
		const Pattern *decider = pattern_list_decide(rule->document->paths, relative);
		takes_any_out |= !decider || decider->negated;
		if (decider && !decider->negated) {
			overruled = checker->paths->pdata[i];
			loses_to_folder = decider < negation;
		}
	}
	if (loses_to_folder)
		checker_report_at(
			checker, FINDING_NEGATION_VOID, rule->real, negation->range,
			display_printf("%s does not take out %s: nothing can be taken out of a "
				       "folder that is matched",
				       negation->written, overruled),
			g_strdup("match files rather than their folder, as src/**/*.ts does, and "
				 "end the negation the same way"));
	else if (overruled && !takes_any_out && !checker_has_gaps(checker))
		checker_report_at(
			checker, FINDING_NEGATION_VOID, rule->real, negation->range,
			display_printf("%s does not take out %s: a later pattern matches it again",
				       negation->written, overruled),
			g_strdup("move the negation to the end of the list"));
}

static void check_lost_negations(Checker *checker, const Decision *rule, const YamlValue *value)
{
	if (value->tag && !value->items && !(value->text && *value->text)) {
		Finding *finding = checker_report_at(
			checker, FINDING_NEGATION_VOID, rule->real, value->range,
			display_printf("%s does nothing: unquoted, it is a YAML tag", value->tag),
			display_printf("write \"%s\"", value->tag));
		front_matter_add_quotes(finding, rule);
	}
	for (guint i = 0; value->items && i < value->items->len; i++)
		check_lost_negations(checker, rule, value->items->pdata[i]);
}

/* A new string with `pattern`, a folder and two stars, for the folder at the top alone. */
static char *anchor(const Checker *checker, const char *pattern)
{
	/* Another client that reads the rule may match nothing by a slash at the start. */
	for (const Client *const *other = checker->options->clients; *other; other++)
		if (*other != checker->options->client && (*other)->compile_patterns &&
		    checker_sees_client(checker, *other))
			return g_strconcat(pattern, "/*", NULL);
	return g_strconcat("/", pattern, NULL);
}

/* The extra paths are counted when the fix is tried, since another pattern may match them too.
 */
static void check_width(Checker *checker, const Decision *rule, const Pattern *pattern,
			const PatternUse *use)
{
	const char *text = pattern->written;
	if (!use->stray || !use->intended)
		return;
	bool any_depth = is_one_folder(pattern);
	g_autofree char *narrow =
		any_depth ? anchor(checker, text) : g_strdup_printf("%s, !%s/", text, text);
	g_autofree char *wide =
		any_depth ? g_strconcat("**/", text, NULL) : g_strconcat(text, "*", NULL);
	Finding *finding = checker_report_at(
		checker, FINDING_PATTERN_TOO_WIDE, rule->real, pattern->range,
		display_printf("%s also matches %s, such as %s", text,
			       any_depth ? "a folder of that name at any depth"
					 : "all that is in the folders below",
			       use->stray),
		display_printf("write \"%s\" if all are meant, or else \"%s\"", wide, narrow));
	if (!finding)
		return;
	finding_suggest_edit(finding, rule->real, pattern->range, narrow);
	finding->moves_layers = finding->only_narrows = true;
}

/* The path that a pattern spells out before its first wildcard; NULL if there is none. */
static char *fixed_start(const Decision *rule, const Pattern *pattern)
{
	const char *text = pattern->expanded;
	size_t length = strcspn(text, "*?[\\");
	while (text[length] && length > 0 && text[length] != '/')
		length--;
	g_autofree char *start = g_strndup(text, length);
	if (pattern->negated || !strchr(text, '/') || !start[strspn(start, "/")])
		return NULL;
	return path_resolve(rule->base, start + strspn(start, "/"));
}

/* Whether nothing is at `path`: on the disk, in a submodule, or left out of a sparse checkout. */
static bool is_nowhere(const Checker *checker, const char *path)
{
	const char *relative = path_below(checker->options->repository, path);
	return relative && !file_list_find(checker->files, relative) &&
	       !file_list_tracks_below(checker->files, relative) &&
	       source_peek(checker->source, path) == SOURCE_ABSENT;
}

static void check_unmatched(Checker *checker, const Decision *rule)
{
	const PatternList *paths = rule->document->paths;
	bool has_positive = false;
	for (size_t i = 0; i < pattern_list_length(paths); i++) {
		const Pattern *pattern = pattern_list_get(paths, i);
		g_autofree char *start = fixed_start(rule, pattern);
		has_positive |= !pattern->negated;
		if (!start || !is_nowhere(checker, start))
			continue;
		g_autofree char *inside = path_join(start, "file");
		Finding *finding = checker_report_at(
			checker, FINDING_RULE_UNMATCHED, rule->real, pattern->range,
			display_printf("this rule matches no file: nothing is at %s",
				       pattern->written),
			g_strdup("correct its paths, which start at the folder that holds "
				 ".claude, or delete it"));
		checker_excuse_if_ignored(checker, finding, inside);
		return;
	}
	TextRange first = pattern_list_get(paths, 0)->range;
	if (has_positive)
		checker_report_at(
			checker, FINDING_RULE_IDLE, rule->real, first,
			g_strdup("this rule matches no file that git tracks or would add"),
			g_strdup("delete it, unless it is for files to come or for ignored ones"));
	else
		checker_report_at(
			checker, FINDING_PATTERN_DEAD, rule->real, first,
			g_strdup("negations alone match nothing, so this rule never loads"),
			g_strdup("start the list with a pattern for the files that it is for"));
}

static void check_patterns_of(Checker *checker, GHashTable *uses, const Decision *rule)
{
	if (rule->code != DECISION_LOADS || !rule->base)
		return;
	check_lost_negations(checker, rule, document_field(rule->document, "paths"));

	const PatternList *paths = rule->document->paths;
	bool is_used = false, has_dead_pattern = false;
	for (size_t i = 0, suspects = 0; i < pattern_list_length(paths); i++) {
		const Pattern *pattern = pattern_list_get(paths, i);
		const PatternUse *use = g_hash_table_lookup(uses, pattern);
		is_used |= use != NULL;
		if (use && decision_is_layer(rule))
			check_width(checker, rule, pattern, use);
		bool is_suspect = pattern->flaw || pattern->negated || !use;
		suspects += pattern->flaw || strpbrk(pattern->expanded, "![\\#");
		if (!is_suspect || suspects > MAX_SUSPECTS_A_RULE)
			continue;
		if (check_spelling(checker, rule, pattern))
			has_dead_pattern |= !pattern->negated;
		else if (pattern->negated)
			check_negation(checker, rule, pattern);
	}

	/* A user's rule, or one above the repository, is for other repositories too. */
	bool is_ours = path_below(checker->options->repository, rule->spelled) &&
		       path_below(checker->options->launch_dir, rule->base);
	if (!is_used && !has_dead_pattern && is_ours && rule->scope == SCOPE_PROJECT &&
	    decision_is_layer(rule) && !matches_left_out_file(checker, rule))
		check_unmatched(checker, rule);
}

void check_patterns(Checker *checker)
{
	g_autoptr(GHashTable) uses = g_hash_table_new_full(NULL, NULL, NULL, g_free);
	for (guint i = 0; i < checker->paths->len; i++)
		count_uses(checker, uses, checker->paths->pdata[i], checker->contexts->pdata[i]);
	const GPtrArray *decisions = checker->inventory->decisions;
	for (guint i = 0; i < decisions->len; i++)
		check_patterns_of(checker, uses, decisions->pdata[i]);
}
