/* Gemini CLI's reasons and fixes. */
#pragma once

#include "ctxfs/engine/context.h"

/* As in the Client. */
char *gemini_explain(const Context *context, const Outcome *outcome);
char *gemini_advise(Source *source, const Context *context, const Outcome *outcome);
DecisionCode gemini_classify_unseen(const LaunchOptions *options, const char *path);

/* A new string with what to do so that the file at `path` loads at launch, for every path. */
char *gemini_advise_loading(const Launch *launch, const char *path);

/* Whether `import` fails only because punctuation follows the name of a file that may be loaded. */
bool gemini_import_is_punctuated(Source *source, const LaunchOptions *options,
				 const Decision *import);
