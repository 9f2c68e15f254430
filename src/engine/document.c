#include "ctxfs/engine/document.h"

#include "ctxfs/base/path.h"
#include "ctxfs/base/word_list.h"

#define BOM "\xef\xbb\xbf"

static Content *content_take(GBytes *bytes)
{
	Content *content = g_rc_box_new0(Content);
	content->bytes = bytes;
	return content;
}

Content *content_new(Span text)
{
	return content_take(g_bytes_new(text.data, text.length));
}

Content *content_new_start(const Content *whole, size_t length)
{
	return content_take(g_bytes_new_from_bytes(whole->bytes, 0, length));
}

Content *content_ref(Content *content)
{
	return g_rc_box_acquire(content);
}

static void content_clear(void *data)
{
	Content *content = data;
	g_bytes_unref(content->bytes);
	g_clear_pointer(&content->portable, g_bytes_unref);
	g_clear_pointer(&content->quoted, g_bytes_unref);
	g_clear_pointer(&content->fence, g_bytes_unref);
}

void content_unref(Content *content)
{
	g_rc_box_release_full(content, content_clear);
}

Span content_span(const Content *content)
{
	return text_span(content->bytes);
}

static GBytes *counted_bytes(const Content *content)
{
	return content->portable ? content->portable : content->bytes;
}

size_t content_tokens(Content *content, TokenFamily family)
{
	if (!content->tokens[family]) {
		Span text = text_span(counted_bytes(content));
		content->tokens[family] = tokens_count(family, text.data, text.length);
	}
	return content->tokens[family];
}

void content_take_counts(Content *content, const Content *other)
{
	for (size_t family = 0; family < G_N_ELEMENTS(content->tokens); family++)
		if (!content->tokens[family] && other->tokens[family] &&
		    g_bytes_equal(counted_bytes(content), counted_bytes(other)))
			content->tokens[family] = other->tokens[family];
}

size_t content_lines(Content *content)
{
	if (!content->lines)
		content->lines = text_count_lines(content_span(content));
	return content->lines;
}

/* Whether the opening `---` of front matter ends in a carriage return alone. */
static bool starts_with_fence_and_cr(Span text)
{
	const char *fence = "---\r";
	return text_starts_with(text, fence) && text.length > strlen(fence) &&
	       !g_ascii_isspace(text.data[strlen(fence)]);
}

static Encoding encoding_of(GBytes *bytes, GBytes *decoded)
{
	Span raw = text_span(bytes);
	if (text_starts_with(raw, "\xff\xfe") || text_starts_with(raw, "\xfe\xff"))
		return ENCODING_UTF16;
	if (decoded != bytes && !g_bytes_equal(decoded, bytes))
		return ENCODING_NOT_UTF8;
	if (text_starts_with(raw, BOM "<!--") || text_starts_with(raw, BOM "```") ||
	    text_starts_with(raw, BOM "~~~"))
		return ENCODING_HARMFUL_BOM;
	if (starts_with_fence_and_cr(raw))
		return ENCODING_HARMFUL_CR;
	return ENCODING_SOUND;
}

static void keep_text(Document *document, GBytes *text)
{
	Span whole = text_span(text);
	Span trimmed = text_trim(whole);
	if (trimmed.length == 0)
		return;
	document->content = content_take(g_bytes_ref(text));
	document->trimmed = content_take(
		g_bytes_new_from_bytes(text, trimmed.data - whole.data, trimmed.length));
}

static GBytes *body_of(const Document *document)
{
	size_t offset = document->front_matter->body_offset;
	return g_bytes_new_from_bytes(document->text, offset,
				      g_bytes_get_size(document->text) - offset);
}

static Document *document_new(GBytes *bytes)
{
	Document *document = g_rc_box_new0(Document);
	document->text = text_decode(bytes);
	document->encoding = encoding_of(bytes, document->text);
	document->front_matter = front_matter_parse(text_span(document->text));
	return document;
}

Document *document_new_verbatim(GBytes *bytes)
{
	Document *document = document_new(bytes);
	keep_text(document, document->text);
	return document;
}

static Document *parse_head(GBytes *bytes)
{
	Document *document = document_new(bytes);
	g_autoptr(GError) error = NULL;
	document->paths = pattern_list_new(document_field(document, "paths"), &error);
	if (document->front_matter->status == FRONT_MATTER_OVER_LIMIT)
		document->problem = g_strdup(document->front_matter->problem);
	else if (error)
		document->problem = g_strdup(error->message);
	return document;
}

static void *parse_layer(GBytes *bytes)
{
	Document *document = parse_head(bytes);
	if (document->problem)
		return document;
	g_autoptr(GBytes) body = body_of(document);
	g_autoptr(GError) error = NULL;
	document->markdown = markdown_parse_at(body, document->front_matter->body_offset,
					       document->front_matter->body_line, &error);
	if (document->markdown)
		keep_text(document, document->markdown->text);
	else
		document->problem = g_strdup(error->message);
	return document;
}

static void *parse_definition(GBytes *bytes)
{
	Document *document = parse_head(bytes);
	g_autoptr(GBytes) body = document->problem ? NULL : body_of(document);
	if (body)
		keep_text(document, body);
	return document;
}

const SourceReader *document_reader(bool as_layer)
{
	static const SourceReader readers[] = {
		{ DOCUMENT_MAX_BYTES, parse_definition, .unref = (GDestroyNotify)document_unref },
		{ DOCUMENT_MAX_BYTES, parse_layer, .unref = (GDestroyNotify)document_unref },
	};
	return &readers[as_layer];
}

Document *document_load(Source *source, const SourceFile *file, bool as_layer, GError **error)
{
	return source_load(source, file, document_reader(as_layer), error);
}

Document *document_ref(Document *document)
{
	return g_rc_box_acquire(document);
}

static void document_clear(void *data)
{
	Document *document = data;
	derived_clear(&document->derived);
	g_bytes_unref(document->text);
	g_clear_pointer(&document->paths, pattern_list_free);
	front_matter_free(document->front_matter);
	g_free(document->problem);
	g_clear_pointer(&document->markdown, markdown_free);
	g_clear_pointer(&document->content, content_unref);
	g_clear_pointer(&document->trimmed, content_unref);
	if (document->own)
		document->free_own(document->own);
}

void document_unref(Document *document)
{
	g_rc_box_release_full(document, document_clear);
}

void *document_derive(const Document *document, const Derivation *how)
{
	Document *owner = (Document *)document;
	return derived_get(&owner->derived, how, owner);
}

const YamlValue *document_field(const Document *document, const char *key)
{
	return yaml_value_get(document->front_matter->root, key);
}

GPtrArray *document_written_patterns(const Document *document)
{
	GPtrArray *patterns = g_ptr_array_new();
	const char *previous = NULL;
	for (size_t i = 0; i < pattern_list_length(document->paths); i++) {
		char *written = pattern_list_get(document->paths, i)->written;
		if (g_strcmp0(written, previous) != 0)
			g_ptr_array_add(patterns, written);
		previous = written;
	}
	return patterns;
}

/* How many whole lines the trimming takes from the start of the text. */
static guint count_trimmed_lines(const Document *document)
{
	guint count = 0;
	for (Span rest = content_span(document->content), line;
	     markdown_next_line(&rest, &line) && text_trim(line).length == 0;)
		count++;
	return count;
}

GArray *document_lines(const Document *document, const Content *content)
{
	bool is_parsed = document && document->markdown && document->content;
	g_autoptr(GArray) numbers =
		is_parsed
			? markdown_file_lines(document->markdown, document->front_matter->body_line)
			: NULL;
	guint index = is_parsed && content != document->content ? count_trimmed_lines(document) : 0;
	GArray *lines = g_array_new(FALSE, FALSE, sizeof(DocumentLine));
	DocumentLine line = { 0 };
	if (!is_parsed && document && document->trimmed &&
	    content_span(content).data == content_span(document->trimmed).data)
		line.number = (int)count_trimmed_lines(document);
	for (Span rest = content_span(content); markdown_next_line(&rest, &line.text); index++) {
		line.number = numbers && index < numbers->len ? g_array_index(numbers, int, index)
							      : line.number + 1;
		if (index == 0)
			line.text = text_skip_bom(line.text);
		g_array_append_val(lines, line);
	}
	return lines;
}

TextRange document_narrow(const Document *document, TextRange within, const char *part)
{
	Span text = { text_span(document->text).data + within.start, within.end - within.start };
	const char *found = *part ? text_find(text, part) : NULL;
	if (!found)
		return within;
	size_t start = within.start + (size_t)(found - text.data);
	return (TextRange){ start, start + strlen(part),
			    within.line + text_line_at(text, found) - 1 };
}

bool document_name_is_markdown(const char *path)
{
	return word_list_has_any_case("md mdc mdx markdown", path_extension(path));
}
