#include "checks.h"

#include "../../file_checks.h"
#include "../../link_checks.h"
#include "../../text_checks/text_checks.h"
#include "../names.h"
#include "ctxfs/base/path.h"
#include "ctxfs/engine/privacy.h"

/* Unless this client is named, Claude Code's checks have been through its files. */
static bool is_left_to_us(const Checker *checker, const Decision *decision)
{
	const Decision *origin = decision_origin(decision);
	return checker->options->client_is_named ||
	       (origin->kind != KIND_CLAUDE_MD && !copilot_is_among(CLAUDE_RULES, origin->spelled));
}

static void check_import(Checker *checker, const Decision *import)
{
	if (import->code == DECISION_INLINED || import->code == DECISION_MISSING)
		check_secret_loaded(checker, import);
	if (privacy_is_strict(privacy_of(checker->options, import)))
		return;
	bool is_ours = decision_origin(import)->kind == KIND_INSTRUCTIONS ||
		       checker->options->client_is_named;
	bool is_surely_meant = is_ours && document_name_is_markdown(import->file);
	switch (import->code) {
	case DECISION_MISSING:
		if (is_surely_meant)
			checker_excuse_if_ignored(
				checker,
				checker_report_miss(checker, FINDING_IMPORT_MISSING, import),
				import->file);
		break;
	case DECISION_FILE_TYPE:
	case DECISION_UNREADABLE:
	case DECISION_TOO_LARGE:
		if (is_surely_meant)
			checker_report_miss(checker, FINDING_IMPORT_REFUSED, import);
		break;
	case DECISION_TOO_DEEP:
	case DECISION_OVER_BUDGET:
	case DECISION_OVER_LIMIT:
		checker_report_miss(checker, FINDING_IMPORT_REFUSED, import);
		break;
	default:
		break;
	}
}

static void check_file(Checker *checker, const Decision *file)
{
	DecisionCode code = file->code;
	if (code == DECISION_LOADS || code == DECISION_PRIVATE || code == DECISION_BROKEN_LINK)
		check_secret_loaded(checker, file);
	if (code == DECISION_LOADS || code == DECISION_PRIVATE || code == DECISION_EXTERNAL)
		check_leads_outside(checker, file);
	if (code == DECISION_LOADS)
		check_utf8(checker, file);
	check_unreadable(checker, file);
}

void copilot_check(Checker *checker)
{
	const GPtrArray *all = checker->inventory->decisions;
	g_autoptr(GPtrArray) ours = g_ptr_array_new();
	for (guint i = 0; i < all->len; i++) {
		const Decision *decision = all->pdata[i];
		if (decision->kind == KIND_INDEX)
			continue;
		if (decision->importer) /* the two clients differ in what they import */
			check_import(checker, decision);
		if (!is_left_to_us(checker, decision))
			continue;
		if (!decision->importer)
			check_file(checker, decision);
		g_ptr_array_add(ours, all->pdata[i]);
	}
	copilot_check_repeats(checker);
	copilot_check_rules(checker);
	copilot_check_differences(checker);
	check_texts_of(checker, ours);
}
