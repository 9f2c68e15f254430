#include "checks.h"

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
	bool is_sure = decision_origin(import)->kind == KIND_INSTRUCTIONS ||
		       checker->options->client_is_named;
	if (import->code == DECISION_MISSING && is_sure && document_name_is_markdown(import->file))
		checker_excuse_if_ignored(
			checker, checker_report_miss(checker, FINDING_IMPORT_MISSING, import),
			import->file);
	else if (import->code == DECISION_TOO_DEEP || import->code == DECISION_OVER_BUDGET ||
		 import->code == DECISION_OVER_LIMIT)
		checker_report_miss(checker, FINDING_IMPORT_REFUSED, import);
}

static void check_file(Checker *checker, const Decision *file)
{
	switch (file->code) {
	case DECISION_BROKEN_LINK:
		check_secret_loaded(checker, file);
		check_broken_link(checker, file);
		break;
	case DECISION_NOT_A_FILE:
	case DECISION_UNREADABLE:
	case DECISION_TOO_LARGE:
	case DECISION_OVER_LIMIT:
		checker_report_miss(checker, FINDING_FILE_UNREADABLE, file);
		break;
	case DECISION_LOADS:
	case DECISION_PRIVATE:
		check_secret_loaded(checker, file);
		check_leads_outside(checker, file);
		break;
	case DECISION_EXTERNAL:
		check_leads_outside(checker, file);
		break;
	default:
		break;
	}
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
