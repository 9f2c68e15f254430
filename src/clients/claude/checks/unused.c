/* Configuration that the client makes no use of. The decisions say what, and why. */
#include "checks.h"

#include "../launch.h"
#include "ctxfs/base/path.h"
#include "ctxfs/engine/explain.h"

static const struct {
	DecisionCode decision;
	FindingCode finding;
} codes[] = {
	{ DECISION_OTHER_LAUNCH, FINDING_SETTINGS_UNREAD },
	{ DECISION_NESTED_SETTINGS, FINDING_SETTINGS_NESTED },
	{ DECISION_NOT_READ, FINDING_FILE_UNREAD },
	{ DECISION_OTHER_TOOL, FINDING_OTHER_TOOL_ONLY },
	{ DECISION_SETTING_IGNORED, FINDING_KEY_IGNORED },
	{ DECISION_MEMORY_LEFT_BEHIND, FINDING_MEMORY_LEFT_BEHIND },
	{ DECISION_HOOKS_OFF, FINDING_HOOK_OFF },
	{ DECISION_OVER_BUDGET, FINDING_LISTING_OVER_BUDGET },
	{ DECISION_PLUGIN_PART, FINDING_PLUGIN_IDLE },
};

/* Reports `decision` in its own words, at `file` and `range`. */
static Finding *report(Checker *checker, FindingCode code, const Decision *decision,
		       const char *file, TextRange range)
{
	const Context *launch = checker->inventory->launch;
	Outcome outcome = { decision, decision->code, NULL };
	return checker_report_at(checker, code, file, range, explain_outcome(launch, &outcome),
				 advise_outcome(checker->source, launch, &outcome));
}

/* The plugin's folder may not exist, so the setting that enables it is the place to look. */
static void check_plugin(Checker *checker, const Decision *plugin)
{
	const Settings *settings = claude_state(checker->launch)->config->settings;
	Setting enabled = settings_get(settings, "enabledPlugins", plugin->name);
	report(checker, FINDING_PLUGIN_IDLE, plugin,
	       enabled.value ? enabled.file->path : plugin->file, setting_range(enabled));
}

/* A link above the launch folder counts as an external import, though it leads to the repository.
 */
static void check_lost_layer(Checker *checker, const Decision *link)
{
	if (!link->real || !path_below(checker->options->repository, link->real))
		return; /* check_leak() has those that lead outside */
	checker_report(checker, FINDING_LAYER_LOST, link->spelled, 0,
		       g_strdup("this launch loses what is behind this link: it leads outside the "
				"launch folder, and external imports are not approved"),
		       g_strdup("launch in the repository's root, or put the files themselves in "
				"place of the link"));
}

void check_unused(Checker *checker, const Decision *decision)
{
	if (decision->code == DECISION_PLUGIN_IDLE)
		check_plugin(checker, decision);
	if (decision->code == DECISION_EXTERNAL && !decision->importer)
		check_lost_layer(checker, decision);
	for (size_t i = 0; i < G_N_ELEMENTS(codes); i++)
		if (codes[i].decision == decision->code)
			report(checker, codes[i].finding, decision, decision->file,
			       (TextRange){ .line = decision->cause.line });
}
