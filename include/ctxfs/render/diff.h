/* A diff as text, Markdown and JSON. */
#pragma once

#include "ctxfs/base/display.h"
#include "ctxfs/query/diff.h"

/* Unless `whole`, only the first changes. */
void diff_append_text(const Diff *diff, GString *out, Screen screen, bool whole);
void diff_append_markdown(const Diff *diff, GString *out, bool whole);
void diff_append_json(const Diff *diff, GString *out);
