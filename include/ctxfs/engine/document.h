/* An instruction file, parsed once for each version of it and shared by all who load it. */
#pragma once

#include "ctxfs/base/derived.h"
#include "ctxfs/source/source.h"
#include "ctxfs/syntax/front_matter.h"
#include "ctxfs/syntax/markdown.h"
#include "ctxfs/syntax/pattern.h"
#include "ctxfs/tokens/tokens.h"

/* A text that the model is given. Reference counted; what is derived from it is made on demand. */
typedef struct {
	GBytes *bytes;
	GBytes *portable; /* counted in their place, if they name the clone's own folder; or NULL */
	size_t tokens[2]; /* by TokenFamily; 0 until counted */
	size_t lines;     /* 0 until counted */
	GBytes *quoted;   /* as a JSON string, for the reports to keep here */
	GBytes *fence;    /* likewise: a Markdown fence that no line of the text can close */
} Content;

/* A copy of `text`, with one reference. */
Content *content_new(Span text);

/* The first `length` bytes of `whole`, which it shares; with one reference. */
Content *content_new_start(const Content *whole, size_t length);

/* Takes a reference, and drops one. */
Content *content_ref(Content *content);
void content_unref(Content *content);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Content, content_unref)

/* The text, which lasts as long as `content`. */
Span content_span(const Content *content);

/* Each counts on its first call, and remembers the count. */
size_t content_tokens(Content *content, TokenFamily family);
size_t content_lines(Content *content);

/* Saves counting the tokens of `content`, if `other` has the same text and has been counted. */
void content_take_counts(Content *content, const Content *other);

/* How a file was saved, where that makes the client misread it. */
typedef enum {
	ENCODING_SOUND,
	ENCODING_UTF16,
	ENCODING_NOT_UTF8,
	ENCODING_HARMFUL_BOM, /* before a comment or a code fence, which it spoils */
	ENCODING_HARMFUL_CR,  /* as the only line end of front matter, which it spoils */
} Encoding;

#define DOCUMENT_MAX_BYTES (4 << 20) /* Claude Code's own limit, and ctxfs's for the others */

/* Immutable and reference counted. */
typedef struct {
	GBytes *text; /* the whole file, decoded */
	Encoding encoding;
	FrontMatter *front_matter;
	PatternList *paths; /* NULL if it is unscoped */
	char *problem;      /* the limit that it is past; if set, what follows is NULL */
	Markdown *markdown;
	Content *content; /* the text as it loads on access; NULL if that is only white space */
	Content *trimmed; /* the text as it loads at launch */
	void *own;        /* what else a client's reader makes of the text; or NULL */
	GDestroyNotify free_own;
	Derived derived; /* for document_derive() */
} Document;

/* What document_load() reads with. */
const SourceReader *document_reader(bool as_layer);

/*
 * The document in `file`. Unless `as_layer`, it keeps its comments and has no `markdown`. It
 * belongs to the source: take a reference to keep it.
 */
Document *document_load(Source *source, const SourceFile *file, bool as_layer, GError **error);

/*
 * For the SourceReader of a client that sends a file as it is: a document with one reference, whose
 * content has the front matter and comments too. It has no `paths` and no `markdown`; the reader
 * may add those, and `own`, before it returns the document.
 */
Document *document_new_verbatim(GBytes *bytes);

/* Takes a reference, and drops one. */
Document *document_ref(Document *document);
void document_unref(Document *document);

/* What `how` makes of `document`, which keeps it: for work that each check would do again. */
void *document_derive(const Document *document, const Derivation *how);

/* The front matter's value for `key`, or NULL. */
const YamlValue *document_field(const Document *document, const char *key);

/* A new list of a scoped document's own patterns as written, before braces are expanded. */
GPtrArray *document_written_patterns(const Document *document);

/* Where `part` is first written `within` a range of the document's text; or else that range. */
TextRange document_narrow(const Document *document, TextRange within, const char *part);

/* A line that loads, without its line end. */
typedef struct {
	Span text;
	int number; /* in the file, where front matter and removed comments count too */
} DocumentLine;

/*
 * A new array with each DocumentLine of a layer's `content`, which must outlive it. That is the
 * text of `document`, trimmed or not, or the start of it. Without a document, lines count from 1.
 */
GArray *document_lines(const Document *document, const Content *content);

/* Whether `path` ends in .md, .mdc, .mdx or .markdown, in any letter case. */
bool document_name_is_markdown(const char *path);
