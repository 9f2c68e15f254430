/* Loads one instruction file of Gemini CLI's, at launch or on access. */
#pragma once

#include "settings.h"

/*
 * Adds the decisions about the file at `path` and its imports, and returns the first. NULL if
 * nothing is there. If `twin` is not NULL, it is about the same file, which does not load again.
 */
Decision *gemini_layer_load(Collector *collector, const GeminiSettings *settings, Scope scope,
			    const char *path, const Decision *twin);
