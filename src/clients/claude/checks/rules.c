/* Rules that load for more paths than their authors meant, and rules that load out of order. */
#include "checks.h"

#include "../explain/advice.h"
#include "../explain/explain.h"
#include "../names.h"
#include "ctxfs/base/path.h"
#include "ctxfs/base/word_list.h"
#include "front_matter_edits.h"

#include <stdlib.h>
#include <string.h>

#define SUPPORT_NAMES                                                                              \
	"readme.md changelog.md contributing.md license.md template.md _template.md _readme.md"
#define SUPPORT_FOLDERS "node_modules archive _archive archived examples _templates"

/* As in "loads everywhere, at launch (120 tokens)". */
static char *describe_waste(const Checker *checker, const Decision *layer)
{
	if (layer->phase == PHASE_LAUNCH)
		return g_strdup_printf("loads everywhere, at launch (%s)",
				       checker_tokens(checker, layer->content).text);
	g_autofree char *folder = instruction_folder(decision_origin(layer)->spelled);
	return display_printf("loads for every file in %s/ (%s)",
			      display_relative(checker->options, folder),
			      checker_tokens(checker, layer->content).text);
}

static FindingCode code_of(ScopingFault fault)
{
	if (fault == SCOPING_FOREIGN_KEY)
		return FINDING_FRONT_MATTER_FOREIGN;
	return fault == SCOPING_MISPLACED ? FINDING_FRONT_MATTER_MISPLACED
					  : FINDING_FRONT_MATTER_BROKEN;
}

static bool is_support_file(const char *path)
{
	const char *rules = g_strrstr(path, "/rules/");
	g_auto(GStrv) parts = g_strsplit(rules ? rules + 1 : path_name(path), "/", -1);
	for (char **part = parts; *part; part++)
		if (word_list_has_any_case(part[1] ? SUPPORT_FOLDERS : SUPPORT_NAMES, *part))
			return true;
	return false;
}

static void check_unscoped_rule(Checker *checker, const Decision *rule)
{
	Scoping scoping = scoping_of(rule->document);
	if (!scoping.fault && !is_support_file(rule->spelled))
		return;
	g_autofree char *waste = describe_waste(checker, rule);
	g_autofree char *cause = explain_scoping(rule->document);
	Finding *finding = NULL;
	if (scoping.fault) {
		TextRange key = front_matter_key_range(rule->document->front_matter, scoping.key);
		bool is_key_wrong =
			scoping.fault == SCOPING_FOREIGN_KEY && key.line == scoping.line;
		finding = checker_report_at(
			checker, code_of(scoping.fault), rule->real,
			is_key_wrong ? key : (TextRange){ .line = scoping.line },
			g_strdup_printf("this rule %s: %s", waste, cause), advise_scoping(scoping));
		front_matter_add_fix(finding, rule, scoping);
	} else {
		finding = checker_report(
			checker, FINDING_RULE_SUPPORT_FILE, rule->real, 0,
			g_strdup_printf("every .md file among the rules is a rule, so this one %s",
					waste),
			g_strdup("move it out of the rules folder, or give it paths"));
	}
	checker_charge(checker, finding, rule->content);
}

static void check_unscoped_import(Checker *checker, const Decision *import)
{
	if (!import->importer->base)
		return;
	g_autofree char *waste = describe_waste(checker, import);
	Finding *finding = checker_report_at(
		checker, FINDING_RULE_IMPORT_UNSCOPED, import->importer->real,
		import->mention->range,
		display_printf("an import does not get its importer's paths, so @%s %s",
			       import->mention->path, waste),
		g_strdup("give the imported file the same paths, or move its text into this rule"));
	checker_charge(checker, finding, import->content);
}

static void check_ignored_paths(Checker *checker, const Decision *layer)
{
	g_autofree char *waste = describe_waste(checker, layer);
	Finding *finding = NULL;
	if (layer->importer)
		finding = checker_report_at(
			checker, FINDING_PATHS_IGNORED, layer->importer->real,
			layer->mention->range,
			display_printf("imported here, @%s %s despite its paths",
				       layer->mention->path, waste),
			g_strdup("drop the import, and keep the file in " RULES_FOLDER));
	else
		finding = checker_report_at(
			checker, FINDING_PATHS_IGNORED, layer->real,
			front_matter_key_range(layer->document->front_matter, "paths"),
			g_strdup_printf("paths have no effect outside " RULES_FOLDER
					", so this file %s",
					waste),
			g_strdup("move the text to a file in " RULES_FOLDER
				 ", or remove the paths"));
	checker_charge(checker, finding, layer->content);
}

void check_rule(Checker *checker, const Decision *decision)
{
	if (decision->code == DECISION_EXTENSION)
		checker_report_miss(checker, FINDING_RULE_EXTENSION, decision);
	if (!decision_is_layer(decision) || !decision->document || decision->kind == KIND_MEMORY)
		return;

	int cut_line = decision->document->front_matter->cut_line;
	if (cut_line && !scoping_of(decision->document).fault)
		checker_report(
			checker, FINDING_FRONT_MATTER_CUT, decision->real, cut_line,
			g_strdup("the --- inside this line ends the front matter, and the rest "
				 "loads as text"),
			advise_scoping((Scoping){ .fault = SCOPING_CUT_SHORT }));
	if (decision->base)
		return;
	if (decision->document->paths)
		check_ignored_paths(checker, decision);
	else if (decision->kind == KIND_RULE)
		check_unscoped_rule(checker, decision);
	else if (decision->importer)
		check_unscoped_import(checker, decision);
}

/* The 10 of "10-style.md", or -1. */
static long number_of(const Decision *rule)
{
	const char *name = path_name(rule->spelled);
	char *end = NULL;
	long number = g_ascii_isdigit(*name) ? strtol(name, &end, 10) : -1;
	return end && strchr("-_. ", *end) ? number : -1;
}

static GString folder_of(const Decision *rule)
{
	return (GString){ .str = (char *)rule->spelled,
			  .len = path_name(rule->spelled) - rule->spelled };
}

/* A series is the rules of one folder that load at the same time. */
static guint series_hash(const void *rule)
{
	GString folder = folder_of(rule);
	return g_string_hash(&folder);
}

static gboolean series_equal(const void *a, const void *b)
{
	const Decision *one = a, *other = b;
	GString folders[] = { folder_of(one), folder_of(other) };
	return one->phase == other->phase && !one->base == !other->base &&
	       g_string_equal(&folders[0], &folders[1]);
}

static void check_order_in(Checker *checker, const Context *context, GHashTable *reported)
{
	g_autoptr(GHashTable) highest =
		NULL; /* the rule of each series with the highest number so far */
	for (guint i = 0; i < context->layers->len; i++) {
		const Decision *rule = context_layer(context, i);
		long number = rule->kind == KIND_RULE ? number_of(rule) : -1;
		if (number < 0)
			continue;
		if (!highest)
			highest = g_hash_table_new(series_hash, series_equal);
		const Decision *earlier = g_hash_table_lookup(highest, rule);
		if (!earlier || number_of(earlier) <= number)
			g_hash_table_add(highest, (void *)rule);
		else if (g_hash_table_add(reported, g_path_get_dirname(rule->spelled)))
			checker_report(
				checker, FINDING_RULE_ORDER, rule->spelled, 0,
				display_printf("here this loads after %s: Claude Code takes rules "
					       "in the order that the file system lists them",
					       path_name(earlier->spelled)),
				g_strdup(
					"where order matters, use one file, or import the files in "
					"order from " CLAUDE_MD));
	}
}

void check_rule_order(Checker *checker)
{
	if (checker->options->project_only) /* it sorts the rules, unlike the client */
		return;
	g_autoptr(GHashTable) reported =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	const GPtrArray *contexts = checker->inventory->contexts;
	for (guint i = 0; i < contexts->len; i++)
		check_order_in(checker, contexts->pdata[i], reported);
}
