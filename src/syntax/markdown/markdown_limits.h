/* cmark cannot be stopped once it has started, so what would make it slow is refused before. */
#pragma once

#include "ctxfs/base/text.h"

/*
 * Whether `source` is within the limits on Markdown. Lists and quotes then nest 129 deep at most.
 */
bool markdown_within_limits(Span source, GError **error);
