#include "ctxfs/base/json_out.h"

#include "ctxfs/base/display.h"

#include <string.h>

static cJSON *create_text(const char *text)
{
	g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;
	return valid ? cJSON_CreateString(valid) : cJSON_CreateNull();
}

void json_add_text(cJSON *object, const char *key, const char *text)
{
	cJSON_AddItemToObjectCS(object, key, create_text(text));
}

void json_add_count(cJSON *object, const char *key, size_t count)
{
	cJSON_AddItemToObjectCS(object, key, cJSON_CreateNumber((double)count));
}

void json_append_text(cJSON *array, const char *text)
{
	cJSON_AddItemToArray(array, create_text(text));
}

cJSON *json_append_object(cJSON *array)
{
	cJSON *object = cJSON_CreateObject();
	cJSON_AddItemToArray(array, object);
	return object;
}

void json_print(GString *out, const cJSON *value)
{
	g_autofree char *text = cJSON_PrintUnformatted(value);
	display_append_json(out, text_of(text));
	g_string_append_c(out, '\n');
}

void json_print_inside(GString *out, const cJSON *value)
{
	g_autofree char *text = cJSON_PrintUnformatted(value);
	display_append_json(out, (Span){ text + 1, strlen(text) - strlen("{}") });
}

/* A layer can hold NUL, which ends a string for cJSON. So cJSON quotes the parts between NULs. */
GBytes *json_quote(Span text)
{
	g_autofree char *ended = memcpy(g_malloc0(text.length + 1), text.data, text.length);
	GString *quoted = g_string_new("\"");
	for (size_t at = 0; at <= text.length; at += strlen(ended + at) + 1) {
		if (at > 0)
			g_string_append(quoted, "\\u0000");
		g_autoptr(cJSON) stretch = cJSON_CreateStringReference(ended + at);
		json_print_inside(quoted, stretch);
	}
	return g_string_free_to_bytes(g_string_append_c(quoted, '"'));
}

void json_add_number_if(cJSON *object, const char *key, bool is_known, double number)
{
	cJSON_AddItemToObject(object, key,
			      is_known ? cJSON_CreateNumber(number) : cJSON_CreateNull());
}
