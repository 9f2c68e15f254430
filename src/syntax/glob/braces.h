/* Commas and braces in a rule's `paths`, as the client reads them: nothing escapes them. */
#pragma once

#include "ctxfs/base/text.h"

/*
 * Moves what stands before the first comma outside braces from `rest` to `part`, trimmed. Returns
 * false once the last part, which may be empty, has been taken.
 */
bool braces_next_part(Span *rest, Span *part);

/* Whether `pattern` has braces to expand. */
bool braces_present(Span pattern);

/* How many patterns `pattern` expands to, or `limit` + 1 if that is more than `limit`. */
size_t braces_count(Span pattern, size_t limit);

/* Adds the expansions of `pattern`, as new strings, to `results`. Count them first. */
void braces_expand(Span pattern, GPtrArray *results);
