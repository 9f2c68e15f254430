#include "json_file.h"

/*
 * NULL if `raw` is not valid UTF-16. An odd last byte is dropped. g_convert() would be shorter, but
 * it loads a module of the C library, which a static executable cannot do.
 */
static GBytes *decode_utf16le(Span raw)
{
	glong count = (glong)(raw.length / sizeof(gunichar2));
	g_autofree gunichar2 *units = g_memdup2(raw.data, raw.length);
	for (glong i = 0; i < count; i++)
		units[i] = GUINT16_FROM_LE(units[i]);

	g_autoptr(GString) text = g_string_new(NULL);
	for (glong at = 0, used = 0; at < count; at += used) {
		if (units[at] == 0) { /* GLib stops at a NUL */
			g_string_append_c(text, '\0');
			used = 1;
			continue;
		}
		g_autofree char *part = g_utf16_to_utf8(units + at, count - at, &used, NULL, NULL);
		if (!part || used == 0)
			return NULL;
		g_string_append(text, part);
	}
	return g_string_free_to_bytes(g_steal_pointer(&text));
}

/* The client reads UTF-16 only with this mark, which is how PowerShell writes it. */
static GBytes *decode(GBytes *bytes)
{
	Span raw = text_span(bytes);
	GBytes *text = text_starts_with(raw, "\xff\xfe") ? decode_utf16le(raw) : NULL;
	return text ? text : text_decode(bytes);
}

JsonFile *json_file_parse(GBytes *bytes)
{
	JsonFile *file = g_rc_box_new0(JsonFile);
	file->size = g_bytes_get_size(bytes);
	g_autoptr(GBytes) text = decode(bytes);
	if (text_trim(text_span(text)).length == 0)
		return file;

	g_autoptr(GError) error = NULL;
	file->document = json_document_parse(text, &file->problem_line, &error);
	if (file->document)
		file->root = file->document->root;
	else
		file->problem = g_strdup(error->message);
	return file;
}

static JsonFile *json_file_unreadable(const char *problem)
{
	JsonFile *file = g_rc_box_new0(JsonFile);
	file->problem = g_strdup(problem);
	return file;
}

static void *parse(GBytes *bytes)
{
	return json_file_parse(bytes);
}

JsonFile *json_file_read(Source *source, const SourceFile *found)
{
	static const SourceReader reader = { JSON_MAX_BYTES, parse,
					     .unref = (GDestroyNotify)json_file_unref };
	if (found->type == SOURCE_ABSENT || found->type == SOURCE_OUTSIDE)
		return NULL;
	if (found->type == SOURCE_UNREADABLE)
		return json_file_unreadable(g_strerror(found->error));
	if (found->type != SOURCE_FILE)
		return json_file_unreadable("it is not a regular file");

	g_autoptr(GError) error = NULL;
	JsonFile *file = source_load(source, found, &reader, &error);
	return file ? g_rc_box_acquire(file) : json_file_unreadable(error->message);
}

JsonFile *json_file_load(Source *source, const char *path)
{
	const SourceFile *found = source_find(source, path);
	if (found->type == SOURCE_UNREADABLE &&
	    source_find_link(source, path)->type == SOURCE_UNREADABLE)
		return NULL; /* its folder cannot be read, which is reported elsewhere */
	return json_file_read(source, found);
}

JsonFile *json_file_with_root(JsonFile *file, cJSON *root)
{
	JsonFile *copy = g_rc_box_new(JsonFile);
	*copy = (JsonFile){ file->document, root, .original = g_rc_box_acquire(file) };
	return copy;
}

static void json_file_clear(void *data)
{
	JsonFile *file = data;
	if (file->original) {
		cJSON_Delete((cJSON *)file->root);
		json_file_unref(file->original);
	} else {
		json_document_free(file->document);
	}
	g_free(file->problem);
}

void json_file_unref(JsonFile *file)
{
	g_rc_box_release_full(file, json_file_clear);
}

int json_file_line(const JsonFile *file, const cJSON *value)
{
	return json_range_of(file->document, value).line;
}
