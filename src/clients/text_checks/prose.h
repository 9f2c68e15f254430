/* The text of one of the repository's own files, made ready for a search for stale references. */
#pragma once

#include "ctxfs/engine/checker.h"
#include "ctxfs/syntax/snippets.h"

typedef struct {
	const Decision *decision;
	const GArray *snippets; /* as prose_snippets() gives them */
	GPtrArray *folders; /* that hold the file, from its own up to the repository; absolute */
} Prose;

/* The caller frees the result. */
Prose *prose_new(const Checker *checker, const Decision *decision);
void prose_free(Prose *prose);

/* The Snippets below the front matter of `document`. They point into it, and belong to it. */
const GArray *prose_snippets(const Document *document);

/* Where `part`, which points into the document, is written. */
TextRange prose_range(const Prose *prose, const Snippet *snippet, Span part);

/*
 * Whether the sentence around `snippet` shows that the author does not take it for something that
 * exists: it is an example, or is said to be gone, optional or yet to be made.
 */
bool prose_disowns(const Prose *prose, const Snippet *snippet);

/* Moves the first word of `rest` to `word`. White space divides words. False if none is left. */
bool prose_next_word(Span *rest, Span *word);
