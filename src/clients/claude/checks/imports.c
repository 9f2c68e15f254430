/* Imports that do not load. */
#include "checks.h"

#include "../explain/advice.h"
#include "ctxfs/base/path.h"
#include "ctxfs/engine/privacy.h"

#include <string.h>

/* Whether a file by that name loads anyway, at launch or for some path. */
static bool loads_elsewhere(const Checker *checker, const Decision *import)
{
	const GPtrArray *decisions = checker->inventory->decisions;
	for (guint i = 0; import->real && i < decisions->len; i++) {
		const Decision *other = decisions->pdata[i];
		if (other->real == import->real && decision_is_layer(other))
			return true;
	}
	return false;
}

/* Whether the import names a personal file, which only some developers have. */
static bool is_personal(const Decision *import)
{
	if (import->scope != SCOPE_PROJECT)
		return false;
	return g_str_has_prefix(import->mention->path, "~/") ||
	       strstr(path_name(import->file), ".local.");
}

/* This clone lacks it, but others need not: it has a template, or git has not checked it out. */
static bool is_elsewhere(const Checker *checker, const Decision *import)
{
	static const char *const endings[] = { ".tmpl", ".template", ".example", ".sample", ".in" };
	for (size_t i = 0; i < G_N_ELEMENTS(endings); i++) {
		g_autofree char *template = g_strconcat(import->file, endings[i], NULL);
		if (source_find(checker->source, template)->type == SOURCE_FILE)
			return true;
	}
	return checker_is_not_checked_out(checker, import->file);
}

static void edit_importer(Finding *finding, const Decision *import, size_t start, size_t end,
			  const char *text)
{
	finding_add_fix(finding, import->importer->real, (TextRange){ start, end, 0 }, text);
	finding->moves_layers = true;
}

/* Where the path of `import` ends in its importer's `text`, without what runs on after its .md. */
static size_t end_of_path(const Decision *import, Span text)
{
	TextRange range = import->mention->range;
	if (import->mention->kind != MENTION_IMPORT)
		return range.end;
	const char *extension =
		g_strrstr_len(text.data + range.start, (gssize)(range.end - range.start), ".md");
	return extension ? (size_t)(extension - text.data) + strlen(".md") : range.end;
}

static bool is_space_at(Span text, size_t at)
{
	return at >= text.length || g_ascii_isspace(text.data[at]);
}

static void check_miswritten(Checker *checker, const Decision *import)
{
	Finding *finding = checker_report_miss(checker, FINDING_IMPORT_MISWRITTEN, import);
	const Mention *mention = import->mention;
	Span text = text_span(import->importer->document->text);
	size_t start = mention->range.start, end = end_of_path(import, text);
	bool names_a_line = end + 1 < text.length && text.data[end] == ':' &&
			    g_ascii_isdigit(text.data[end + 1]);
	if (!finding || mention->kind == MENTION_EMPHASIS || names_a_line ||
	    privacy_of(checker->options, import) != PRIVACY_NONE)
		return;
	if (mention->kind == MENTION_NO_SPACE)
		edit_importer(finding, import, start, start, " ");
	if (mention->kind == MENTION_FIRST_CHAR)
		edit_importer(finding, import, start + 1, start + 1, "./");
	else if (!is_space_at(text, end))
		edit_importer(finding, import, end, end, " ");
}

static void check_missing(Checker *checker, const Decision *import)
{
	if (is_personal(import) || is_elsewhere(checker, import))
		return;
	Finding *finding = checker_report_miss(checker, FINDING_IMPORT_MISSING, import);
	checker_excuse_if_ignored(checker, finding, import->file);
	g_autofree char *meant =
		finding ? advise_meant_import(checker->source, checker->options, import) : NULL;
	if (meant)
		edit_importer(finding, import, import->mention->range.start,
			      import->mention->range.end, meant);
}

static void check_cut_by_space(Checker *checker, const Decision *import)
{
	Finding *finding = checker_report_miss(checker, FINDING_IMPORT_MISWRITTEN, import);
	if (!finding || privacy_of(checker->options, import) != PRIVACY_NONE)
		return;
	/* The cause is the whole path as it is written, without its @. */
	TextRange range = import->mention->range;
	range.start += strlen("@");
	range.end = range.start + strlen(import->cause.text);
	g_autoptr(GString) escaped = g_string_new(import->cause.text);
	g_string_replace(escaped, " ", "\\ ", 0);
	edit_importer(finding, import, range.start, range.end, escaped->str);
}

void check_import(Checker *checker, const Decision *import)
{
	if (!import->importer)
		return;
	switch (import->code) {
	case DECISION_MISSING:
		check_missing(checker, import);
		break;
	case DECISION_CUT_BY_SPACE:
		check_cut_by_space(checker, import);
		break;
	case DECISION_PRIVATE:
		if (*import->mention->path == '/')
			checker_report_miss(checker, FINDING_IMPORT_EXTERNAL, import);
		break;
	case DECISION_FILE_TYPE:
	case DECISION_TOO_DEEP:
		if (!loads_elsewhere(checker, import))
			checker_report_miss(checker, FINDING_IMPORT_REFUSED, import);
		break;
	case DECISION_NOT_AN_IMPORT:
		if (!loads_elsewhere(checker, import))
			check_miswritten(checker, import);
		break;
	case DECISION_EXTERNAL:
		if (!loads_elsewhere(checker, import))
			checker_report_miss(checker, FINDING_IMPORT_EXTERNAL, import);
		break;
	default:
		break;
	}
}
