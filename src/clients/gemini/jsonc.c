#include "jsonc.h"

#include <string.h>

#define JSONC_MAX_BYTES (4 << 20)

/* The length of the string or the comment that `rest` starts with; 0 if it starts with neither. */
static size_t measure_token(Span rest)
{
	if (*rest.data == '"') {
		size_t length = 1;
		while (length < rest.length && rest.data[length] != '"')
			length += rest.data[length] == '\\' ? 2 : 1;
		return MIN(length + 1, rest.length);
	}
	const char *closer = text_starts_with(rest, "//") ? "\n" : "*/";
	if (!text_starts_with(rest, "//") && !text_starts_with(rest, "/*"))
		return 0;
	const char *end = text_find(text_skip(rest, 2), closer);
	return end ? (size_t)(end - rest.data) + strlen(closer) : rest.length;
}

/* Spaces take the place of the comments, so that each value keeps its line and its offset. */
static GBytes *blank_comments(Span text)
{
	GString *copy = g_string_new_len(text.data, (gssize)text.length);
	for (size_t at = 0; at < text.length;) {
		size_t length = measure_token(text_skip(text, at));
		for (size_t i = at; text.data[at] == '/' && i < at + length; i++)
			copy->str[i] = text.data[i] == '\n' ? '\n' : ' ';
		at += MAX(length, 1);
	}
	return g_string_free_to_bytes(copy);
}

static Jsonc *jsonc_new_broken(const char *problem, int line, const char *remedy)
{
	Jsonc *file = g_rc_box_new(Jsonc);
	*file = (Jsonc){ .problem = g_strdup(problem), .remedy = remedy, .problem_line = line };
	return file;
}

static void *parse(GBytes *bytes)
{
	g_autoptr(GBytes) decoded = text_decode(bytes);
	Span text = text_span(decoded);
	if (text_skip_bom(text).length < text.length)
		return jsonc_new_broken("it starts with a byte order mark", 1,
					"save it as UTF-8 without one");
	g_autoptr(GBytes) plain = blank_comments(text);
	if (text_trim(text_span(plain)).length == 0)
		return jsonc_new_broken("it is empty", 0, "write {} in it, or remove it");

	g_autoptr(GError) error = NULL;
	int line = 0;
	g_autoptr(JsonDocument) document = json_document_parse(plain, &line, &error);
	if (!document)
		return jsonc_new_broken(
			error->message, line,
			"correct it: comments are allowed, a trailing comma is not");
	if (!cJSON_IsObject(document->root))
		return jsonc_new_broken("it is not a JSON object", 0, "put its keys in { }");
	Jsonc *file = g_rc_box_new0(Jsonc);
	file->root = document->root;
	file->document = g_steal_pointer(&document);
	return file;
}

Jsonc *jsonc_load(Source *source, const char *path)
{
	static const SourceReader reader = { JSONC_MAX_BYTES, parse,
					     .unref = (GDestroyNotify)jsonc_unref };
	const SourceFile *found = source_find(source, path);
	if (found->type == SOURCE_FOLDER || found->type == SOURCE_SPECIAL)
		return jsonc_new_broken("it is not a regular file", 0, "remove it");
	if (found->type != SOURCE_FILE)
		return NULL;
	g_autoptr(GError) error = NULL;
	Jsonc *file = source_load(source, found, &reader, &error);
	return file ? g_rc_box_acquire(file)
		    : jsonc_new_broken(error->message, 0, "make it readable, or remove it");
}

static void jsonc_clear(void *data)
{
	Jsonc *file = data;
	json_document_free(file->document);
	g_free(file->problem);
}

void jsonc_unref(Jsonc *file)
{
	g_rc_box_release_full(file, jsonc_clear);
}

const cJSON *jsonc_root(const Jsonc *file)
{
	return file ? file->root : NULL;
}
