#include "settings.h"

#define JSON_MAX_BYTES (64 << 20) /* .claude.json grows to tens of megabytes */

static void *json_file_parse(GBytes *bytes)
{
	JsonFile *file = g_rc_box_new0(JsonFile);
	file->text = text_decode(bytes);
	if (text_trim(text_span(file->text)).length == 0)
		return file;

	g_autoptr(GError) error = NULL;
	file->root = json_parse(text_span(file->text), &file->problem_line, &error);
	if (error)
		file->problem = g_strdup(error->message);
	return file;
}

static JsonFile *json_file_unreadable(const char *problem)
{
	JsonFile *file = g_rc_box_new0(JsonFile);
	file->text = g_bytes_new(NULL, 0);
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
	if (source_find_link(source, path)->type ==
	    SOURCE_UNREADABLE) /* its folder is, and is reported */
		return NULL;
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
	g_bytes_unref(file->text);
	cJSON_Delete(file->root);
	g_free(file->problem);
}

void json_file_unref(JsonFile *file)
{
	g_rc_box_release_full(file, json_file_clear);
}

static const cJSON *value_in(const SettingsFile *file, const char *key, const char *subkey)
{
	const cJSON *value = json_get(file->json->root, key);
	return subkey ? json_get(value, subkey) : value;
}

Setting settings_get(const Settings *settings, const char *key, const char *subkey)
{
	for (guint i = settings->len; i-- > 0;) {
		const cJSON *value = value_in(settings->pdata[i], key, subkey);
		if (value)
			return (Setting){ value, settings->pdata[i] };
	}
	return (Setting){ 0 };
}

GArray *settings_list(const Settings *settings, const char *key, const char *subkey)
{
	GArray *list = g_array_new(FALSE, FALSE, sizeof(Setting));
	for (guint i = 0; i < settings->len; i++) {
		const cJSON *items = value_in(settings->pdata[i], key, subkey);
		if (!cJSON_IsArray(items))
			continue;
		Setting item = { .file = settings->pdata[i] };
		cJSON_ArrayForEach (item.value, items)
			if (cJSON_IsString(item.value))
				g_array_append_val(list, item);
	}
	return list;
}

Cause setting_cause(Setting setting)
{
	if (!setting.value)
		return (Cause){ 0 };
	const JsonFile *json = setting.file->json;
	return (Cause){ setting.value->string ? setting.value->string : setting.value->valuestring,
			setting.file->path,
			json_line_of(text_span(json->text), json->root, setting.value) };
}

double settings_number(const Settings *settings, const char *key, double fallback)
{
	double number = cJSON_GetNumberValue(settings_get(settings, key, NULL).value);
	return number > 0 ? MIN(number, G_MAXINT32) : fallback;
}
