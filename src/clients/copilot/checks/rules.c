/* The rules in .github/instructions. Those in .claude/rules are judged by differences.c. */
#include "checks.h"

#include "../names.h"
#include "../reading.h"
#include "../scope_advice.h"
#include "ctxfs/base/path.h"
#include "ctxfs/base/word_list.h"

#include <string.h>

/* Each of these is tried on every file, so a hostile rule must not have thousands. */
#define MAX_SUSPECTS_A_RULE 32

static bool is_named_in_a_text(const Checker *checker, const char *name)
{
	const GPtrArray *decisions = checker->inventory->decisions;
	for (guint i = 0; i < decisions->len; i++) {
		const Document *document = ((Decision *)decisions->pdata[i])->document;
		if (document && text_find(text_span(document->text), name))
			return true;
	}
	return false;
}

/* Prompts, and pages that a rule points to, are kept among the rules on purpose. */
static bool is_meant_as_rule(const Checker *checker, const Decision *file)
{
	const char *name = path_name(file->spelled);
	const Document *document = document_load(
		checker->source, source_find(checker->source, file->real), false, NULL);
	if (document && front_matter_key_line(document->front_matter, APPLY_TO_KEY))
		return true;
	g_autofree char *folder = g_path_get_dirname(file->spelled);
	g_autofree char *stem = g_strndup(name, path_extension(name) - 1 - name);
	return g_str_has_suffix(folder, GITHUB_RULES) &&
	       !word_list_has_any_case("prompt agent chatmode template", path_extension(stem)) &&
	       !word_list_has_any_case("index changelog license template", stem) &&
	       !copilot_plain_file_of(file->spelled) && !is_named_in_a_text(checker, name);
}

static void check_lost_scope(Checker *checker, const Decision *rule)
{
	LostScope lost = scope_find_loss(rule->document);
	if (!lost.fault)
		return;
	checker_charge(
		checker,
		checker_report(checker, lost.code, rule->real, lost.line,
			       g_strdup_printf("Copilot CLI gives this rule to every path (%s): %s",
					       checker_tokens(checker, rule->content).text,
					       lost.fault),
			       g_strdup(lost.fix)),
		rule->content);
}

/* A file in `folder` that `pattern` matches, or NULL. Both paths are relative to the repository. */
static const char *find_file(const Checker *checker, const char *folder, const char *pattern)
{
	g_autoptr(PatternList) list = scope_compile(pattern);
	for (guint i = 0; i < checker->paths->len; i++) {
		const char *path = checker->paths->pdata[i];
		if (*folder && !path_below(folder, path))
			continue;
		if (!list || pattern_list_match_file(list, path, text_of(path).length))
			return path;
	}
	return NULL;
}

/* Returns whether it is reported. */
static bool check_dead_pattern(Checker *checker, const Decision *rule, const Pattern *pattern,
			       const char *folder)
{
	g_autoptr(GPtrArray) meanings = scope_guess_meanings(pattern->written, folder);
	if (meanings->len == 0 || find_file(checker, folder, pattern->written))
		return false;
	for (guint i = 0; i < meanings->len; i++) {
		const char *meaning = meanings->pdata[i];
		const char *file = find_file(checker, folder, meaning);
		if (!file)
			continue;
		g_autofree char *quoted = scope_quote(meaning);
		checker_report_at(
			checker, FINDING_PATTERN_DEAD, rule->real, pattern->range,
			display_printf("in Copilot CLI, %s does not match %s or any other file: %s",
				       pattern->written, file,
				       scope_explain_meaning(pattern->written, meaning)),
			display_printf("write %s", quoted));
		return true;
	}
	return false;
}

static void report_unmatched(Checker *checker, const Decision *rule)
{
	const Pattern *first = pattern_list_get(rule->document->paths, 0);
	size_t fixed = strcspn(first->written, "*?[{\\");
	const char *slash = text_find_last((Span){ first->written, fixed }, '/');
	g_autofree char *start = g_strndup(first->written, slash ? slash - first->written : 0);
	g_autofree char *folder = path_resolve(rule->base, start + strspn(start, "/"));
	if (source_peek(checker->source, folder) != SOURCE_ABSENT ||
	    checker_is_not_checked_out(checker, folder)) {
		checker_report_at(
			checker, FINDING_RULE_IDLE, rule->real, first->range,
			g_strdup("this rule matches no file that git tracks or would add"),
			g_strdup("delete it, unless it is for files to come or for ignored ones"));
		return;
	}
	g_autofree char *inside = path_join(folder, "file");
	checker_excuse_if_ignored(
		checker,
		checker_report_at(
			checker, FINDING_RULE_UNMATCHED, rule->real, first->range,
			display_printf("this rule matches no file: nothing is at %s",
				       first->written),
			g_strdup("correct its patterns, which start at the repository's root, "
				 "or delete it")),
		inside);
}

/* `used` has each Pattern by which some path gets its rule. */
static void check_patterns(Checker *checker, const Decision *rule, GHashTable *used)
{
	g_autofree char *owner = copilot_folder_of(rule->spelled);
	const char *folder = path_below(checker->options->repository, owner);
	const PatternList *paths = rule->document->paths;
	bool knows_all_files = folder && !checker_has_gaps(checker);
	bool may_be_unmatched = knows_all_files;
	for (size_t i = 0, suspects = 0; i < pattern_list_length(paths); i++) {
		const Pattern *pattern = pattern_list_get(paths, i);
		bool is_used = g_hash_table_contains(used, pattern);
		may_be_unmatched &= !is_used;
		if (*pattern->written == '!' && is_used)
			checker_report_at(
				checker, FINDING_PATTERN_MISREAD, rule->real, pattern->range,
				display_printf("in Copilot CLI, %s takes nothing out: it gives "
					       "the rule to nearly every path",
					       pattern->written),
				g_strdup(
					"remove it, and list only the paths that the rule is for"));
		else if (!is_used && knows_all_files && suspects++ < MAX_SUSPECTS_A_RULE)
			may_be_unmatched &= !check_dead_pattern(checker, rule, pattern, folder);
	}
	if (may_be_unmatched && path_below(checker->options->launch_dir, owner))
		report_unmatched(checker, rule);
}

static GHashTable *find_used_patterns(const Checker *checker)
{
	GHashTable *used = g_hash_table_new(NULL, NULL);
	const GPtrArray *contexts = checker->inventory->contexts;
	for (guint i = 0; i < contexts->len; i++) {
		const GArray *matches = ((Context *)contexts->pdata[i])->key.matches;
		for (guint j = 0; j < matches->len; j++)
			g_hash_table_add(used, (void *)g_array_index(matches, Match, j).pattern);
	}
	return used;
}

void copilot_check_rules(Checker *checker)
{
	g_autoptr(GHashTable) used = find_used_patterns(checker);
	const GPtrArray *decisions = checker->inventory->decisions;
	for (guint i = 0; i < decisions->len; i++) {
		const Decision *rule = decisions->pdata[i];
		if (rule->kind != KIND_RULE || rule->scope != SCOPE_PROJECT ||
		    !copilot_is_among(GITHUB_RULES, rule->spelled))
			continue;
		if (rule->code == DECISION_EXTENSION && is_meant_as_rule(checker, rule))
			checker_report_miss(checker, FINDING_RULE_EXTENSION, rule);
		else if (rule->code == DECISION_NOT_READ)
			checker_report_miss(checker, FINDING_FILE_UNREAD, rule);
		else if (rule->code == DECISION_LOADS && rule->base)
			check_patterns(checker, rule, used);
		else if (rule->code == DECISION_LOADS)
			check_lost_scope(checker, rule);
	}
}
