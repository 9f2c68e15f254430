/* Gemini CLI. */
#pragma once

#include "ctxfs/engine/client.h"

/* All that ctxfs knows of it. */
extern const Client gemini_client;
