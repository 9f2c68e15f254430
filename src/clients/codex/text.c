#include "text.h"

#include "../unicode_space.h"

/* Codex has no limit, and sends the start of a file of any size. */
#define MAX_BYTES (16 << 20)

static void *parse(GBytes *bytes)
{
	Document *document = document_new_verbatim(bytes);
	document->own = g_bytes_ref(bytes);
	document->free_own = (GDestroyNotify)g_bytes_unref;

	Span text = text_span(document->text);
	if (unicode_trim(text).length == 0) {
		g_clear_pointer(&document->content, content_unref);
		g_clear_pointer(&document->trimmed, content_unref);
	} else if (!document->content) {
		document->content = content_new(text);
		document->trimmed = content_ref(document->content);
	}
	return document;
}

const SourceReader codex_document_reader = { MAX_BYTES, parse,
					     .unref = (GDestroyNotify)document_unref };

const Document *codex_document_at(Source *source, const char *path)
{
	const SourceFile *found = source_find(source, path);
	return found->type == SOURCE_FILE ? source_load(source, found, &codex_document_reader, NULL)
					  : NULL;
}

Span codex_document_bytes(const Document *document)
{
	return text_span(document->own);
}
