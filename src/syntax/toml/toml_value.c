#include "toml_library.h"

#include <stdlib.h>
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

static int compare_key(const void *key, const void *member)
{
	return strcmp(key, (*(TomlValue *const *)member)->key);
}

const TomlValue *toml_get(const TomlValue *table, const char *key)
{
	if (!table || table->type != TOML_TYPE_TABLE || table->items->len == 0)
		return NULL;
	TomlValue **member =
		bsearch(key, table->items->pdata, table->items->len, sizeof(void *), compare_key);
	return member ? *member : NULL;
}
