/* Copilot CLI's decisions in words. */
#pragma once

#include "ctxfs/engine/client.h"

/* The members of Client that have these names. */
char *copilot_explain(const Context *context, const Outcome *outcome);
char *copilot_advise(Source *source, const Context *context, const Outcome *outcome);
ScopeVerdict copilot_explain_scope(const Context *context, const Outcome *outcome,
				   const char *path);
DecisionCode copilot_classify_unseen(const LaunchOptions *options, const char *path);
