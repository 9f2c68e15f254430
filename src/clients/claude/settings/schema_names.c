#include "schema_names.h"

#include "schema_table.h"

#include <string.h>

static const Shape *find_member(const Shape *object, const char *key)
{
	const Shape *any = NULL;
	for (int i = 0; i < object->members.count; i++) {
		const Shape *member = &schema_shapes[object->members.first + i];
		if (strcmp(schema_texts + member->key, key) == 0)
			return member;
		if (strcmp(schema_texts + member->key, "*") == 0)
			any = member;
	}
	return any;
}

static void append_names(GString *names, const Shape *object)
{
	for (int i = 0; i < object->members.count; i++)
		g_string_append_printf(names, "%s%s", names->len ? " " : "",
				       schema_texts + schema_shapes[object->members.first + i].key);
	for (int i = 0; i < object->kinds.count; i++)
		append_names(names, &schema_shapes[object->kinds.first + i]);
}

char *schema_names_in(const char *path)
{
	const Shape *shape = schema_shapes;
	g_auto(GStrv) steps = g_strsplit_set(path, ".[", -1);
	for (char **step = steps; *step && shape; step++) {
		if (!g_str_has_suffix(*step, "]"))
			shape = find_member(shape, *step);
		else
			shape = shape->item.count ? &schema_shapes[shape->item.first] : NULL;
	}
	GString *names = g_string_new(NULL);
	if (shape)
		append_names(names, shape);
	return g_string_free(names, FALSE);
}
