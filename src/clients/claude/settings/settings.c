#include "settings.h"

#include "ctxfs/engine/privacy.h"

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

TextRange setting_range(Setting setting)
{
	return setting.value ? json_range_of(setting.file->json->document, setting.value)
			     : (TextRange){ 0 };
}

Cause setting_cause(Setting setting)
{
	if (!setting.value)
		return (Cause){ 0 };
	const char *text = setting.value->string;
	if (!text)
		text = setting.file->is_private ? PRIVATE_TEXT : setting.value->valuestring;
	return (Cause){ text, setting.file->path,
			json_file_line(setting.file->json, setting.value) };
}

double settings_number(const Settings *settings, const char *key, double fallback)
{
	double number = cJSON_GetNumberValue(settings_get(settings, key, NULL).value);
	return number > 0 ? MIN(number, G_MAXINT32) : fallback;
}

bool settings_file_is_projects(const SettingsFile *file)
{
	return file->scope == SCOPE_PROJECT || file->scope == SCOPE_LOCAL;
}
