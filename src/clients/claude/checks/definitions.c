/* Skills, commands and agents that the client misreads or drops. */
#include "checks.h"

#include "../explain/advice.h"
#include "ctxfs/engine/explain.h"

static void check_front_matter(Checker *checker, const Decision *skill)
{
	const FrontMatter *front_matter = skill->document->front_matter;
	if (front_matter->root || !front_matter->problem || front_matter->keys->len == 0)
		return;
	ScopingFault fault = front_matter->status == FRONT_MATTER_UNCLOSED ? SCOPING_UNCLOSED
									   : SCOPING_MISPLACED;
	checker_report(checker, FINDING_DEFINITION_BROKEN, skill->real, front_matter->problem_line,
		       display_printf("every key of this %s's front matter is lost: %s",
				      kind_name(skill->kind), front_matter->problem),
		       front_matter->status == FRONT_MATTER_BROKEN
			       ? g_strdup("put each value with YAML's punctuation in double quotes")
			       : advise_scoping((Scoping){ .fault = fault }));
}

void check_definition(Checker *checker, const Decision *decision)
{
	Outcome outcome = { decision, decision->code, NULL };
	const Context *launch = checker->inventory->launch;
	if (decision->code == DECISION_NO_SUCH_SKILL && !checker_has_gaps(checker))
		checker_report(checker, FINDING_AGENT_SKILL_MISSING, decision->file,
			       decision->cause.line, explain_outcome(launch, &outcome),
			       advise_outcome(checker->source, launch, &outcome));
	else if (decision->code == DECISION_VOID && decision->kind == KIND_AGENT)
		checker_report_miss(checker, FINDING_DEFINITION_BROKEN, decision);
	else if (decision->name && decision->document &&
		 (decision->kind == KIND_SKILL || decision->kind == KIND_COMMAND))
		check_front_matter(checker, decision);
}
