#include "mention_checks.h"

#include "../link_checks.h"
#include "ctxfs/base/path.h"
#include "ctxfs/engine/explain.h"
#include "ctxfs/engine/privacy.h"
#include "explain.h"
#include "imports.h"
#include "launch.h"
#include "mentions.h"

#include <string.h>

static Finding *report(Checker *checker, FindingCode code, const Decision *import)
{
	const Context *launch = checker->inventory->launch;
	Outcome outcome = { import, import->code, NULL };
	g_autofree char *reason = explain_outcome(launch, &outcome);
	g_autofree char *mention = display_printf("@%s", import->mention->path);
	bool is_taken = import->code != DECISION_NOT_AN_IMPORT;
	Finding *finding = checker_report(
		checker, code, import->importer->real, import->mention->line,
		is_taken ? g_strdup_printf("Gemini CLI takes %s for an import: %s", mention, reason)
			 : g_strdup_printf("Gemini CLI does not import %s: %s", mention, reason),
		gemini_advise(checker->source, launch, &outcome));
	if (finding)
		finding->range = import->mention->range;
	return finding;
}

/* In a block of code that backticks do not fence, more backticks would change the code. */
static bool may_be_code(const Decision *import)
{
	const Document *document = import->importer->document;
	Span before = { text_span(document->text).data, import->mention->range.start };
	if (before.length < document->front_matter->body_offset)
		return true;
	bool is_fenced = false;
	Span line = { 0 };
	for (Span rest = before; text_next_line(&rest, &line);)
		is_fenced ^= text_starts_with(text_trim_start(line), "~~~");
	bool is_indented = !text_ends_with(before, "\n") &&
			   (text_starts_with(line, "    ") || text_starts_with(line, "\t")) &&
			   text_trim(line).length == 0;
	return is_fenced || is_indented;
}

/* The mention without the punctuation after it. */
static TextRange bare_range(const Mention *mention)
{
	TextRange range = mention->range;
	size_t length = gemini_mention_bare_length(text_of(mention->path));
	range.end = length ? range.start + 1 + length : range.end;
	return range;
}

static void edit(Finding *finding, const Decision *import, TextRange range, const char *text,
		 bool is_plain)
{
	(is_plain ? finding_add_fix : finding_suggest_edit)(finding, import->importer->real, range,
							    text);
	if (finding)
		finding->moves_layers = true;
}

/* A word such as @alice or @types/node is surely no import. A file's name may be a wrong one. */
static void check_error(Checker *checker, const Decision *import)
{
	const Mention *mention = import->mention;
	TextRange bare = bare_range(mention);
	g_autofree char *word = g_strndup(mention->path, bare.end - bare.start - 1);
	Finding *finding = report(checker, FINDING_MENTION_ERROR, import);
	if (gemini_import_is_punctuated(checker->source, checker->options, import)) {
		edit(finding, import, (TextRange){ bare.end, bare.end, 0 }, " ",
		     !may_be_code(import) && !text_is_one_of(mention->path[strlen(word)], "*\"'"));
		return;
	}
	bool names_file = path_extension(word) || text_is_one_of(*word, "./");
	if (names_file && import->code == DECISION_MISSING)
		checker_excuse_if_ignored(checker, finding, import->spelled);
	g_autofree char *quoted = g_strconcat("`@", word, "`", NULL);
	if (!strchr(mention->path, '`') && !document_name_is_markdown(word))
		edit(finding, import, bare, quoted, !names_file && !may_be_code(import));
}

/* Whether the file loads in some other way, or is private and so must not. */
static bool needs_no_import(const Checker *checker, const Decision *import)
{
	const char *real = source_find(checker->source, import->spelled)->path;
	const GPtrArray *decisions = checker->inventory->decisions;
	for (guint i = 0; i < decisions->len; i++) {
		const Decision *other = decisions->pdata[i];
		if ((other->code == DECISION_INLINED || decision_is_layer(other)) &&
		    g_strcmp0(other->real, real) == 0)
			return true;
	}
	return privacy_is_strict(privacy_of_path(checker->options, real));
}

static void check_no_import(Checker *checker, const Decision *import)
{
	Span text = text_span(import->importer->document->text);
	TextRange range = import->mention->range;
	bool follows_bom = text_skip_bom(text).length == text.length - range.start;
	if (import->mention->kind == MENTION_NO_SPACE && !follows_bom)
		return; /* in brackets, it is as likely to be a pointer for people */
	g_autofree char *mention = gemini_mention_for(import->mention->path);
	bool ends_well = range.end == text.length || g_ascii_isspace(text.data[range.end]);
	g_autofree char *right = g_strconcat(mention, ends_well ? "" : " ", NULL);
	range.start = follows_bom ? 0 : range.start;
	edit(report(checker, FINDING_IMPORT_MISWRITTEN, import), import, range, right,
	     !may_be_code(import));
}

void gemini_check_mention(Checker *checker, const Decision *import)
{
	const GeminiSettings *settings = gemini_state(checker->launch)->settings;
	/* A fresh clone lacks such a file, but other clones have it. */
	bool names_secret = import->code == DECISION_MISSING &&
			    strchr(path_name(import->spelled), '.') &&
			    privacy_of_path(checker->options, import->spelled) == PRIVACY_SECRET;
	if (import->code == DECISION_INLINED || names_secret) {
		check_secret_loaded(checker, import);
	} else if (checker_is_not_checked_out(checker, import->spelled)) {
		return;
	} else if (gemini_import_sends_error(settings, import)) {
		check_error(checker, import);
	} else if (import->code == DECISION_MISSING) {
		checker_excuse_if_ignored(checker, report(checker, FINDING_IMPORT_MISSING, import),
					  import->spelled);
	} else if (import->code == DECISION_UNREADABLE ||
		   (import->code == DECISION_TOO_DEEP && !needs_no_import(checker, import))) {
		checker_report_miss(checker, FINDING_IMPORT_REFUSED, import);
	} else if (import->code == DECISION_NOT_AN_IMPORT && !needs_no_import(checker, import)) {
		check_no_import(checker, import);
	}
}
