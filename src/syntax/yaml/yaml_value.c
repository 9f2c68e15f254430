#include "yaml_load.h"

#include <string.h>

#define DIGITS "0123456789"

YamlValue *yaml_value_new(YamlValueType type, int line)
{
	YamlValue *value = g_atomic_rc_box_new0(YamlValue);
	value->type = type;
	value->line = line;
	value->range.line = line;
	if (type == YAML_VALUE_LIST || type == YAML_VALUE_MAP)
		value->items = g_ptr_array_new_with_free_func(yaml_value_unref);
	if (type == YAML_VALUE_MAP)
		value->keys = g_ptr_array_new_with_free_func(yaml_value_unref);
	return value;
}

YamlValue *yaml_value_ref(YamlValue *value)
{
	return g_atomic_rc_box_acquire(value);
}

static void clear_value(gpointer data)
{
	YamlValue *value = data;
	g_free(value->text);
	g_free(value->tag);
	g_free(value->spelling);
	g_clear_pointer(&value->items, g_ptr_array_unref);
	g_clear_pointer(&value->keys, g_ptr_array_unref);
}

void yaml_value_unref(gpointer value)
{
	g_atomic_rc_box_release_full(value, clear_value);
}

const YamlValue *yaml_value_get(const YamlValue *map, const char *key)
{
	if (!map || map->type != YAML_VALUE_MAP)
		return NULL;
	for (guint i = 0; i < map->keys->len; i++) {
		const YamlValue *candidate = map->keys->pdata[i];
		if (g_strcmp0(candidate->text, key) == 0)
			return map->items->pdata[i];
	}
	return NULL;
}

const char *yaml_value_string(const YamlValue *value)
{
	return value && value->type == YAML_VALUE_STRING ? value->text : NULL;
}

static bool consists_of(const char *text, const char *set)
{
	return *text && !text[strspn(text, set)];
}

static const char *skip_sign(const char *text)
{
	return text + text_is_one_of(*text, "+-");
}

static bool is_decimal(const char *text)
{
	size_t whole = strspn(text, DIGITS);
	text += whole;
	size_t fraction = *text == '.' ? strspn(++text, DIGITS) : 0;
	text += fraction;
	if (whole + fraction == 0)
		return false;
	return !*text || (text_is_one_of(*text, "eE") && consists_of(skip_sign(text + 1), DIGITS));
}

static bool is_number(const char *text)
{
	static const char *const infinite[] = { ".inf", ".Inf", ".INF", NULL };
	static const char *const undefined[] = { ".nan", ".NaN", ".NAN", NULL };
	if (g_strv_contains(undefined, text))
		return true;
	text = skip_sign(text);
	if (g_str_has_prefix(text, "0x"))
		return consists_of(text + 2, DIGITS "abcdefABCDEF");
	if (g_str_has_prefix(text, "0o"))
		return consists_of(text + 2, "01234567");
	return is_decimal(text) || g_strv_contains(infinite, text);
}

YamlValueType yaml_plain_type(const char *text)
{
	static const char *const nulls[] = { "", "~", "null", "Null", "NULL", NULL };
	static const char *const booleans[] = { "true",  "True",  "TRUE", "false",
						"False", "FALSE", NULL };
	if (g_ascii_isalpha(*text) && !strchr("nNtTfF", *text))
		return YAML_VALUE_STRING;
	if (g_strv_contains(nulls, text))
		return YAML_VALUE_NULL;
	if (g_strv_contains(booleans, text))
		return YAML_VALUE_BOOLEAN;
	return is_number(text) ? YAML_VALUE_NUMBER : YAML_VALUE_STRING;
}
