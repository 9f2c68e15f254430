/* Claude Code, as it was observed. docs/loading.md and docs/extras.md say what it does. */
#pragma once

#include "ctxfs/engine/client.h"

/* Its table. */
extern const Client claude_client;
