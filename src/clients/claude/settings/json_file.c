#include "json_file.h"

#define JSON_MAX_BYTES (64 << 20) /* .claude.json grows to tens of megabytes */

static void *json_file_parse(GBytes *bytes)
{
	JsonFile *file = g_rc_box_new0(JsonFile);
	g_autoptr(GBytes) text = text_decode(bytes);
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

JsonFile *json_file_load(Source *source, const char *path)
{
	static const SourceReader reader = { JSON_MAX_BYTES, json_file_parse,
					     (GDestroyNotify)json_file_unref };
	const SourceFile *found = source_find(source, path);
	if (found->type == SOURCE_ABSENT || found->type == SOURCE_OUTSIDE)
		return NULL;
	if (source_find_link(source, path)->type == SOURCE_UNREADABLE)
		return NULL; /* its folder cannot be read, which is reported elsewhere */
	if (found->type == SOURCE_UNREADABLE)
		return json_file_unreadable(g_strerror(found->error));
	if (found->type != SOURCE_FILE)
		return json_file_unreadable("it is not a regular file");

	g_autoptr(GError) error = NULL;
	JsonFile *file = source_load(source, found, &reader, &error);
	return file ? g_rc_box_acquire(file) : json_file_unreadable(error->message);
}

static void json_file_clear(void *data)
{
	JsonFile *file = data;
	json_document_free(file->document);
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
