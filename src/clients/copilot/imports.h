/* Puts the text of each imported file behind its @path, as Copilot CLI does in a plain file. */
#pragma once

#include "ctxfs/engine/collector.h"

/*
 * Gives `layer`, which has been read, its content and its inlined files, and adds a decision about
 * each import. Its paths start at `folder`, and must lead into the real path `boundary`.
 */
void imports_expand(Collector *collector, Decision *layer, const char *folder,
		    const char *boundary);

/* For a layer in which nothing is imported: adds a decision about each @path that names a file. */
void imports_report_unread(Collector *collector, const Decision *layer, const char *boundary);
