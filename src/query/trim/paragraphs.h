/* A document's text in pieces that can be recognised in another file, however it is laid out. */
#pragma once

#include "ctxfs/engine/document.h"

/* A paragraph, heading, list item, table row or fenced block. */
typedef struct {
	TextRange range;
	int last_line;
	bool is_heading;
	guint first_sentence, sentence_count; /* never none */
} Paragraph;

/* All that a document has, but for its front matter, its imports and the comments that it loses. */
typedef struct {
	GArray *paragraphs;   /* of Paragraph, in order */
	GPtrArray *sentences; /* without white space or the marks of headings, lists and quotes */
	char *strings;        /* holds the sentences */
} Paragraphs;

/* Cuts up `document`. The caller frees the result. */
Paragraphs *paragraphs_new(const Document *document);
void paragraphs_free(Paragraphs *paragraphs);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Paragraphs, paragraphs_free)
