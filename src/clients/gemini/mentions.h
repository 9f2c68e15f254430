/* The `@path` mentions in a file, as Gemini CLI finds them. */
#pragma once

#include "ctxfs/engine/document.h"

/* Reads a file as a Document that is sent as it is written, and that knows its mentions. */
const SourceReader *gemini_document_reader(void);

/*
 * The list of Mention of such a document, in order. The document owns it. The range and the path of
 * an import run to the next white space. Those of the other kinds lack closing punctuation.
 */
const GPtrArray *gemini_mentions(const Document *document);

/* The length of `path` without the punctuation that a sentence may put after it. */
size_t gemini_mention_bare_length(Span path);

/* A new string with the mention that imports `path`, which has no white space. */
char *gemini_mention_for(const char *path);
