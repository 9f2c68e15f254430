/* OpenAI Codex, as it was observed. docs/clients.md says what it does. */
#pragma once

#include "ctxfs/engine/client.h"

/* Its table. */
extern const Client codex_client;
