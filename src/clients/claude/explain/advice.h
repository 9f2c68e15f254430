/* What to do about a file that does not load. Each result is a new string, fit for a terminal. */
#pragma once

#include "../layers/scoping.h"
#include "ctxfs/engine/context.h"

/* As `advise` in the client's table. */
char *claude_advise(Source *source, const Context *context, const Outcome *outcome);

/* The fix for a rule that is not scoped by accident. */
char *advise_scoping(Scoping scoping);

/* The import that brings `file` into the instruction file `importer`. */
char *advise_import(const char *importer, const char *file);

/* The import that the missing `import` was meant as, in other case or from the root; or NULL. */
char *advise_meant_import(Source *source, const LaunchOptions *options, const Decision *import);
