/* The verdicts of `why` for several paths, summed up. */
#pragma once

#include "ctxfs/render/why.h"

/*
 * Appends for how many paths the file loads, and then each distinct verdict once, with its paths.
 * `verdicts` holds at least one Verdict. Unless `whole`, long lists are cut.
 */
void verdicts_append_text(const GPtrArray *verdicts, GString *out, Screen screen, bool whole);
