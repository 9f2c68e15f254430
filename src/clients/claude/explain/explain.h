/* The reasons that only Claude Code can give. Each is on one line, and fit for a terminal. */
#pragma once

#include "ctxfs/engine/context.h"

/* As `explain` in the client's table. */
char *claude_explain(const Context *context, const Outcome *outcome);

/* A new string that says why a rule that was meant to be scoped is not; or NULL. */
char *explain_scoping(const Document *rule);

/* What the client misreads in a file that is saved this way, or NULL. */
const char *explain_encoding(Encoding encoding);
