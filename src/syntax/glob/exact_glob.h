/*
 * Globs that match a whole path byte by byte, letter case included, as Copilot CLI's do. A glob
 * also matches a file whose name alone fits it. fnmatch() lacks ** and braces, and a regular
 * expression could take exponential time.
 */
#pragma once

#include "ctxfs/base/text.h"

/* Immutable. */
typedef struct ExactGlob ExactGlob;

/* Compiles `text`. The caller frees the result. NULL if it is invalid, and so matches nothing. */
ExactGlob *exact_glob_new(Span text);
void exact_glob_free(ExactGlob *glob);

/* Whether it matches the file `path`. The time is bounded by the product of the two lengths. */
bool exact_glob_matches(const ExactGlob *glob, Span path);

/* Text that every matching path has at its start, anywhere, and at its end. Each may be empty. */
typedef struct {
	Span start, middle, end;
} GlobLiterals;

/* They last as long as `glob`. */
GlobLiterals exact_glob_literals(const ExactGlob *glob);

/*
 * Moves what stands before the first comma from `rest` to `part`, trimmed. A comma in braces or
 * brackets, or after a backslash, does not count. Returns false once the last part has been taken.
 */
bool exact_glob_next_part(Span *rest, Span *part);
