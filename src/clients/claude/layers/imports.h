/* What an @path in a layer names. */
#pragma once

#include "ctxfs/engine/collector.h"

/*
 * Adds the decision about `mention`, which is in `importer`, and sets `found` to where it leads.
 * Its code is DECISION_LOADS if it is an import of something that is there. NULL past a limit.
 */
Decision *import_propose(Collector *collector, const Decision *importer, const Mention *mention,
			 const SourceFile **found);

/* Whether the chain of imports that leads to `import` is longer than the client follows. */
bool import_is_too_deep(const Decision *import);

/* Whether the client imports files with the extension of `path`. */
bool import_type_loads(const char *path);
