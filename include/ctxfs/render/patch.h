/* A draft as a patch that `git apply` takes at the repository's root. */
#pragma once

#include "ctxfs/engine/options.h"
#include "ctxfs/query/draft.h"

/* Appends it, with the files' text as it is. Every file must be there already. */
void patch_append(GString *out, const LaunchOptions *options, const Draft *draft);
