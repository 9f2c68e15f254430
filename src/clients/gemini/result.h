/*
 * Gemini CLI appends an access's layers to the tool's result, and then cuts that. So what arrives
 * depends on how much the tool shows of the file. The exact byte also depends on the length of the
 * paths in the client's framing.
 */
#pragma once

#include "ctxfs/engine/context.h"

#define RESULT_MAX_BYTES 65536

/* What an access to the `real` path loses of the plan of `key`, which has layers. */
Loss result_find_loss(const Launch *launch, Source *source, const ContextKey *key,
		      const char *real);
