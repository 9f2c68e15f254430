/* A file's text as Codex sees it. */
#pragma once

#include "ctxfs/engine/document.h"

/* Reads an instruction file as a Document. Its `content` is NULL if Codex finds it blank. */
extern const SourceReader codex_document_reader;

/* Such a document, which belongs to the source. NULL if `path` is no file that can be read. */
const Document *codex_document_at(Source *source, const char *path);

/* The bytes of such a document as they are on disk, which are what the cap counts. */
Span codex_document_bytes(const Document *document);
