#include "json_file.h"

/* The client reads UTF-16 only with this mark, which is how PowerShell writes it. */
static GBytes *decode(GBytes *bytes)
{
	Span raw = text_span(bytes);
	gsize length = 0;
	char *text = text_starts_with(raw, "\xff\xfe")
			     ? g_convert(raw.data, (gssize)(raw.length & ~(size_t)1), "UTF-8",
					 "UTF-16LE", NULL, &length, NULL)
			     : NULL;
	return text ? g_bytes_new_take(text, length) : text_decode(bytes);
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
