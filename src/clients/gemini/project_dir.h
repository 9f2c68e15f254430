/* The folder in ~/.gemini/tmp that Gemini CLI keeps for a launch folder, with its memory. */
#pragma once

#include "ctxfs/engine/collector.h"

/* The folder that it has, or would make. The path lasts as long as the decisions. */
const char *project_dir_find(Collector *collector);
