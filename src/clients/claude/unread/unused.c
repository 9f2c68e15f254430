#include "unused.h"

#include "ctxfs/base/path.h"

void decide_unused(Collector *collector, DecisionCode code, Cause cause, const char *remedy)
{
	Scope scope =
		path_below(collector->options->repository, cause.file) ? SCOPE_PROJECT : SCOPE_USER;
	/* Whatever the file is, none of its text goes to the model; the same as for settings. */
	Decision *decision = collector_propose(collector, scope, KIND_SETTINGS, cause.file);
	if (!decision)
		return;
	decision->code = code;
	decision->cause = (Cause){ collector_keep(collector, cause.text), .line = cause.line };
	decision->remedy = collector_keep(collector, remedy);
}
