#include "toml_library.h"

#include <string.h>

TomlValue *toml_value_new(TomlType type, int line)
{
	TomlValue *value = g_new(TomlValue, 1);
	*value = (TomlValue){ .type = type, .line = line };
	if (type == TOML_TYPE_LIST || type == TOML_TYPE_TABLE)
		value->items = g_ptr_array_new_with_free_func((GDestroyNotify)toml_value_free);
	return value;
}

void toml_value_free(TomlValue *value)
{
	g_free(value->key);
	g_free(value->text);
	g_clear_pointer(&value->items, g_ptr_array_unref);
	g_free(value);
}

const TomlValue *toml_get(const TomlValue *table, const char *key)
{
	for (guint i = 0; table && table->type == TOML_TYPE_TABLE && i < table->items->len; i++) {
		const TomlValue *member = table->items->pdata[i];
		if (strcmp(member->key, key) == 0)
			return member;
	}
	return NULL;
}
