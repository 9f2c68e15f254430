/*
 * White space as Unicode defines it, which Codex and Copilot CLI go by. Unlike in base/text.h,
 * U+0085 is white space and a byte order mark is not. All text must be valid UTF-8.
 */
#pragma once

#include "ctxfs/base/text.h"

/* Whether the character that starts at `character` is white space. */
bool unicode_is_space(const char *character);

/* `text` without the white space at its start, at its end, or at both. */
Span unicode_trim_start(Span text);
Span unicode_trim_end(Span text);
Span unicode_trim(Span text);
