/* The extensions that the user has installed in Gemini CLI, as far as they bring instructions. */
#pragma once

#include "ctxfs/engine/collector.h"

/* A new list with the paths that those enabled for the launch folder name. Some may not exist. */
GPtrArray *extensions_find_files(Collector *collector);
