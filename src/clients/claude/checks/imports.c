/* Imports that do not load. */
#include "checks.h"

#include "ctxfs/base/path.h"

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

/* Such a file is each developer's to have or not to have. */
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

void check_import(Checker *checker, const Decision *import)
{
	if (!import->importer)
		return;
	switch (import->code) {
	case DECISION_MISSING:
		if (!is_personal(import) && !is_elsewhere(checker, import))
			checker_excuse_if_ignored(
				checker,
				checker_report_miss(checker, FINDING_IMPORT_MISSING, import),
				import->file);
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
			checker_report_miss(checker, FINDING_IMPORT_MISWRITTEN, import);
		break;
	case DECISION_EXTERNAL:
		if (!loads_elsewhere(checker, import))
			checker_report_miss(checker, FINDING_IMPORT_EXTERNAL, import);
		break;
	default:
		break;
	}
}
