/* Says why Copilot CLI leaves a file out, where the code alone does not. */
#pragma once

#include "ctxfs/engine/decision.h"

/* `cause` and `remedy` must last as long as the decision. Either may be NULL. */
static inline void copilot_refuse(Decision *decision, DecisionCode code, const char *cause,
				  const char *remedy)
{
	decision->code = code;
	decision->cause.text = cause;
	decision->remedy = remedy;
}
