/* Why a rule's patterns do not take a path, for `why`. */
#pragma once

#include "ctxfs/engine/client.h"

/* As `explain_scope` in the client's table. */
ScopeVerdict claude_explain_scope(const Context *context, const Outcome *outcome, const char *path);
