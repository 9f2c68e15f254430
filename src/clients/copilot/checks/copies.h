/* Finds the files whose text is mostly the same, whatever their front matter is. */
#pragma once

#include "ctxfs/engine/decision.h"

/* Another file that has most of a file's text, or most of whose text that file has. */
typedef struct {
	const char *real;
	GString *shared; /* the lines that both have */
} Copy;

/*
 * A new table from the real path of a file that loads to its array of Copy. Each pair stands in it
 * once. It must not outlive the `decisions`.
 */
GHashTable *copies_find(const GPtrArray *decisions);
