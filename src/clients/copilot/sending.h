/* How Copilot CLI changes a text on its way to the model. */
#pragma once

#include "ctxfs/engine/decision.h"

/* Appends `text`, with an XML entity for each of its characters that is in `special`. */
void sending_append_escaped(GString *out, Span text, const char *special);

/*
 * A new string with `text` as it is sent: without invisible characters, in Unicode's form NFC, and
 * on access with XML's escapes. The caller frees it.
 */
GString *sending_prepare(Span text, Phase phase);
