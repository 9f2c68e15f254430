/* Puts the files that a layer imports into its text, as Gemini CLI does. */
#pragma once

#include "settings.h"

/*
 * Gives `layer`, which has its document, its `content` and its `inlined` files, or else a code that
 * says why it has none. Adds a decision about each import.
 */
void gemini_imports_expand(Collector *collector, const GeminiSettings *settings, Decision *layer);

/* How many of the inlined files of an access layer start within its first `bytes`. */
guint gemini_imports_count_within(const Decision *layer, size_t bytes);

/* Whether the model is sent an error message in place of the mention that `decision` is about. */
bool gemini_import_sends_error(const GeminiSettings *settings, const Decision *decision);
