/* GitHub Copilot CLI. */
#pragma once

#include "ctxfs/engine/client.h"

/* Its table, for the `client` of the launch options. */
extern const Client copilot_client;
