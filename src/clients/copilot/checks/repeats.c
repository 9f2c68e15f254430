/* Text that a path gets twice: from one file by two ways, or from two files. */
#include "checks.h"

#include "../names.h"
#include "../reading.h"
#include "copies.h"
#include "ctxfs/base/path.h"

#include <string.h>

/* Claude Code drops this from a path, as a heading's name. Copilot CLI finds no such file. */
#define CLAUDE_ONLY "#claude-only"

static bool is_of_claude_md(const Decision *import)
{
	return import->importer && import->importer->kind == KIND_CLAUDE_MD;
}

static bool is_in_repository(const Checker *checker, const Decision *decision)
{
	return path_below(checker->options->repository, decision_origin(decision)->spelled);
}

/* How well a file suits as the one to change, from the worst. */
typedef enum {
	RANK_OUTSIDE,
	RANK_AGENTS_MD,
	RANK_CLAUDE_MD,
	RANK_INSTRUCTIONS,
	RANK_GITHUB_RULE,
	RANK_CLAUDE_RULE,
	RANK_IMPORT,
	RANK_IMPORT_OF_CLAUDE_MD,
} Rank;

static Rank rank(const Checker *checker, const Decision *decision)
{
	if (!is_in_repository(checker, decision))
		return RANK_OUTSIDE;
	if (decision->importer)
		return is_of_claude_md(decision) ? RANK_IMPORT_OF_CLAUDE_MD : RANK_IMPORT;
	if (decision->kind == KIND_RULE)
		return copilot_is_among(CLAUDE_RULES, decision->spelled) ? RANK_CLAUDE_RULE
									 : RANK_GITHUB_RULE;
	if (decision->kind == KIND_INSTRUCTIONS)
		return RANK_INSTRUCTIONS;
	return decision->kind == KIND_CLAUDE_MD ? RANK_CLAUDE_MD : RANK_AGENTS_MD;
}

/* Puts the one to change first. Of two that suit alike, it is the one that fewer paths get. */
static void order(const Checker *checker, const Decision **blamed, const Decision **kept)
{
	int lead = (int)rank(checker, *blamed) - (int)rank(checker, *kept);
	if (lead == 0)
		lead = (int)(*blamed)->phase - (int)(*kept)->phase;
	if (lead == 0)
		lead = (int)strlen(decision_origin(*blamed)->spelled) -
		       (int)strlen(decision_origin(*kept)->spelled);
	if (lead < 0) {
		const Decision *other = *blamed;
		*blamed = *kept;
		*kept = other;
	}
}

/* A new string with the way by which `decision` loads. */
static char *describe(const LaunchOptions *options, const Decision *decision)
{
	g_autofree char *name = display_path(options, decision_origin(decision)->spelled);
	return g_strconcat(decision->importer ? "inside " : "as ", name, NULL);
}

static void report_import(Checker *checker, const Decision *import, const Decision *kept,
			  Content *text)
{
	g_autofree char *name = display_path(checker->options, import->file);
	g_autofree char *other = describe(checker->options, kept);
	bool keeps_import = is_of_claude_md(import);
	Finding *finding = checker_report_at(
		checker, FINDING_TEXT_TWICE, import->importer->real, import->mention->range,
		g_strdup_printf("Copilot CLI gets the text of %s twice (%s each time): by this "
				"import, and %s",
				name, checker_tokens(checker, text).text, other),
		g_strdup(keeps_import ? "write " CLAUDE_ONLY
					" straight after the path: Claude Code "
					"drops that and imports the file, and Copilot CLI does not"
				      : "remove the import"));
	checker_charge(checker, finding, text);
	TextRange range = import->mention->range;
	if (keeps_import)
		finding_suggest_edit(finding, import->importer->real,
				     (TextRange){ range.end, range.end, range.line }, CLAUDE_ONLY);
}

static bool holds(const Context *context, const Decision *decision)
{
	g_autoptr(GPtrArray) files = context_files(context);
	for (guint i = 0; i < files->len; i++)
		if (((Decision *)files->pdata[i])->real == decision->real)
			return true;
	return false;
}

static bool has_layer(const Context *context, const Decision *decision)
{
	for (guint i = 0; i < context->layers->len; i++)
		if (context_layer(context, i)->real == decision->real)
			return true;
	return false;
}

/* A path that gets `rule` as a layer, and does not get `other`; or NULL. */
static const char *find_path_of_only(const Checker *checker, const Decision *rule,
				     const Decision *other)
{
	const GPtrArray *contexts = checker->inventory->contexts;
	for (guint i = 0, path = 0; other->phase == PHASE_ACCESS && i < contexts->len; i++)
		if (has_layer(contexts->pdata[i], rule) && !holds(contexts->pdata[i], other) &&
		    g_ptr_array_find(checker->contexts, contexts->pdata[i], &path))
			return checker->paths->pdata[path];
	return NULL;
}

static char *advise_on_rule(const Checker *checker, const Decision *rule, const Decision *kept)
{
	bool is_broken = rule->document->front_matter->status == FRONT_MATTER_BROKEN;
	g_autofree char *fix = g_strdup_printf(
		"%s \"" EXCLUDE_KEY
		": coding-agent\" to its front matter, which Claude Code ignores",
		is_broken ? "put quotes around each value that YAML cannot read, and add" : "add");
	const char *path = find_path_of_only(checker, rule, kept);
	return path ? display_printf(
			      "%s; but Copilot CLI then has no copy for some paths, such as %s",
			      fix, path)
		    : g_steal_pointer(&fix);
}

static char *advise(const Checker *checker, const Decision *blamed, const Decision *kept)
{
	if (blamed->real == kept->real)
		return g_strdup("remove the link by which it loads again");
	if (blamed->kind == KIND_RULE && copilot_is_among(CLAUDE_RULES, blamed->spelled) &&
	    !copilot_is_among(CLAUDE_RULES, kept->spelled))
		return advise_on_rule(checker, blamed, kept);
	g_autofree char *folder = g_path_get_dirname(blamed->spelled);
	const char *name = path_below(folder, kept->spelled);
	if (blamed->kind != KIND_RULE && name && !strchr(name, '/'))
		return display_printf(
			"move what else it says to %s, and make it a link to that file", name);
	return g_strdup("delete the repeated text from this file");
}

static void report(Checker *checker, const Decision *blamed, const Decision *kept, Content *text)
{
	order(checker, &blamed, &kept);
	if (blamed->importer && blamed->real == kept->real) {
		report_import(checker, blamed, kept, text);
		return;
	}
	g_autofree char *other = display_path(checker->options, kept->spelled);
	checker_charge(
		checker,
		checker_report(checker, FINDING_TEXT_TWICE, blamed->spelled, 0,
			       g_strdup_printf("Copilot CLI gets the same text twice (%s each "
					       "time): in this file and in %s",
					       checker_tokens(checker, text).text, other),
			       advise(checker, blamed, kept)),
		text);
}

typedef struct {
	Checker *checker;
	GHashTable *copies;
	GHashTable *reported; /* each Copy, and the Mention or name by which a file comes again */
} Search;

/* A file that comes twice brings its own imports twice, which is no further mistake. */
static bool follows_from_importer(const Decision *one, const Decision *other)
{
	return one->importer && other->importer && one->importer->real == other->importer->real;
}

static void check_again(const Search *search, const Decision *first, const Decision *again)
{
	const Decision *marked = again->importer || !first->importer ? again : first;
	void *key = marked->importer ? (void *)marked->mention : (void *)marked->spelled;
	if (again->document->trimmed && !follows_from_importer(first, again) &&
	    g_hash_table_add(search->reported, key))
		report(search->checker, again, first, again->document->content);
}

static void check_copies(const Search *search, const Decision *file, GHashTable *present)
{
	const GArray *copies = g_hash_table_lookup(search->copies, file->real);
	for (guint i = 0; copies && i < copies->len; i++) {
		Copy *copy = &g_array_index(copies, Copy, i);
		const Decision *other = g_hash_table_lookup(present, copy->real);
		if (!other || !g_hash_table_add(search->reported, copy))
			continue;
		g_autoptr(Content) text =
			content_new((Span){ copy->shared->str, copy->shared->len });
		report(search->checker, file, other, text);
	}
}

/* The strings of one launch are kept once each, so addresses tell real paths apart. */
static void check_context(const Search *search, const Context *context)
{
	g_autoptr(GHashTable) present = g_hash_table_new(NULL, NULL);
	g_autoptr(GPtrArray) files = context_files(context);
	for (guint i = 0; i < files->len; i++) {
		const Decision *file = files->pdata[i];
		const Decision *first = g_hash_table_lookup(present, file->real);
		if (first)
			check_again(search, first, file);
		else if (file->document)
			g_hash_table_insert(present, (char *)file->real, (void *)file);
	}
	for (guint i = 0; i < files->len; i++) {
		const Decision *file = files->pdata[i];
		if (g_hash_table_lookup(present, file->real) == file)
			check_copies(search, file, present);
	}
}

void copilot_check_repeats(Checker *checker)
{
	g_autoptr(GHashTable) copies = copies_find(checker->inventory->decisions);
	g_autoptr(GHashTable) reported = g_hash_table_new(NULL, NULL);
	const GPtrArray *contexts = checker->inventory->contexts;
	for (guint i = 0; i < contexts->len; i++)
		check_context(&(Search){ checker, copies, reported }, contexts->pdata[i]);
}
