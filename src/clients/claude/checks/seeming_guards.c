/* Deny rules and sandbox settings that protect less than they seem to. */
#include "checks.h"

#include "../guards/guards.h"
#include "../launch.h"
#include "ctxfs/base/path.h"
#include "ctxfs/engine/explain.h"

#include <string.h>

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
