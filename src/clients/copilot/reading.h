/* What Copilot CLI makes of one file's text. It is worked out once for each version of the file. */
#pragma once

#include "ctxfs/engine/collector.h"

#define APPLY_TO_KEY "applyTo"
#define PATHS_KEY "paths"
#define EXCLUDE_KEY "excludeAgent"

/* The `own` of a document. Its patterns are the document's `paths`. */
typedef struct {
	GArray *mentions; /* of Mention; NULL if there are too many */
	bool is_utf8;

	/* Of a rule. */
	const char *scope_key; /* whose value counts, even if that has no pattern; or NULL */
	int scope_line;
	bool is_excluded;

	/* Private: the last content of each Phase, so that its tokens are counted once. */
	Content *sent[2], *expanded[2];
} Reading;

/* As collector_read(). The front matter counts only if the decision is of a rule. */
bool reading_collect(Collector *collector, Decision *decision, const SourceFile *found);

/* That of a document which reading_collect() has given. */
const Reading *reading_of(const Document *document);

/* Gives `layer` its content. */
void reading_send(Decision *layer);

/*
 * The same for a layer whose text with its imports is `expanded`. If `portable` is not NULL, its
 * tokens count in their place.
 */
void reading_send_expanded(Decision *layer, const GString *expanded, const GString *portable);
