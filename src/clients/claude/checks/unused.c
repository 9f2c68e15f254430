/* Configuration that the client makes no use of. The decisions say what, and why. */
#include "checks.h"

#include "../guards/guards.h"
#include "../launch.h"
#include "ctxfs/base/path.h"
#include "ctxfs/engine/explain.h"
#include "ctxfs/engine/privacy.h"

#include <string.h>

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

void check_import_with_space(Checker *checker, const Decision *import)
{
	if (import->code != DECISION_CUT_BY_SPACE)
		return;
	Finding *finding = checker_report_miss(checker, FINDING_IMPORT_MISWRITTEN, import);
	if (privacy_of(checker->options, import) != PRIVACY_NONE)
		return;
	/* The cause is the whole path as it is written, without its @. */
	TextRange range = import->mention->range;
	range.start += strlen("@");
	range.end = range.start + strlen(import->cause.text);
	g_autoptr(GString) escaped = g_string_new(import->cause.text);
	g_string_replace(escaped, " ", "\\ ", 0);
	finding_add_fix(finding, import->importer->real, range, escaped->str);
}

static void report_narrow(Checker *checker, const Decision *guard, char *message)
{
	checker_report(checker, FINDING_PERMISSION_NARROW, guard->file, guard->cause.line, message,
		       display_text(guard->remedy));
}

/* The user's own rule is meant for any project, so a file of that name at home shows its gap. */
static void check_home_against(Checker *checker, const SeemingGuard *guard, const Listing *home)
{
	const Policy *policy = claude_state(checker->launch)->policy;
	const char *first = NULL;
	for (guint i = 0; i < home->entries->len; i++) {
		const char *name = g_array_index(home->entries, ListingEntry, i).name;
		g_autofree char *path = path_join(checker->options->home, name);
		if ((!first || strcmp(name, first) < 0) &&
		    path_pattern_matches(&guard->seems, path) &&
		    !guards_find_deny_rule(policy, guard->tool, (Access){ path, NULL }))
			first = name;
	}
	if (first)
		report_narrow(
			checker, &guard->decision,
			display_printf("%s does not cover ~/%s: a pattern with no prefix holds "
				       "only in the working folders",
				       guard->decision.cause.text, first));
}

void check_seeming_guards(Checker *checker)
{
	const SeemingGuards *guards = claude_state(checker->launch)->seeming_guards;
	g_autoptr(Listing) home = NULL;
	for (guint i = 0; guards && i < guards->len; i++) {
		const SeemingGuard *guard = guards->pdata[i];
		const Decision *decision = &guard->decision;
		if (decision->code == DECISION_ONLY_SANDBOXED)
			report_narrow(
				checker, decision,
				display_printf("the sandbox keeps only commands from %s, and not "
					       "the %s tool",
					       decision->cause.text, tool_name(guard->tool)));
		if (decision->code != DECISION_ONLY_INSIDE || checker->options->project_only ||
		    path_below(checker->options->repository, decision->file))
			continue;
		const SourceFile *found = source_find(checker->source, checker->options->home);
		if (!home && found->type == SOURCE_FOLDER)
			home = source_peek_list(checker->source, found);
		if (home)
			check_home_against(checker, guard, home);
	}
}
