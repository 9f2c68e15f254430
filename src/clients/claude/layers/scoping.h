/* Tells a rule that is meant to load everywhere from one that does so by accident. */
#pragma once

#include "ctxfs/engine/document.h"

/* Why the patterns that a rule was given do not count. */
typedef enum {
	SCOPING_AS_MEANT,
	SCOPING_BROKEN,      /* the front matter does not parse */
	SCOPING_MISPLACED,   /* something comes before it */
	SCOPING_UNOPENED,    /* its first line is not exactly --- */
	SCOPING_NESTED,      /* `paths` is inside another key */
	SCOPING_UNCLOSED,    /* it has no end */
	SCOPING_CUT_SHORT,   /* a --- inside a line ends it before `paths` */
	SCOPING_FOREIGN_KEY, /* the patterns are under another tool's key */
	SCOPING_NO_PATTERNS, /* `paths` has a value, but no string in it */
} ScopingFault;

/* A fault, and where it is. */
typedef struct {
	ScopingFault fault;
	int line;
	const char *key; /* the key that the author wrote the patterns under */
} Scoping;

/* All zeroes if `rule` is scoped, or was never meant to be. */
Scoping scoping_of(const Document *rule);
