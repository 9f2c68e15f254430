/* YAML as the client reads it: one document of the 1.2 core schema, as a tree of values. */
#pragma once

#include "ctxfs/base/text.h"

/* The types of the core schema. */
typedef enum {
	YAML_VALUE_NULL,
	YAML_VALUE_BOOLEAN,
	YAML_VALUE_NUMBER,
	YAML_VALUE_STRING,
	YAML_VALUE_LIST,
	YAML_VALUE_MAP,
} YamlValueType;

/* How a string is written in its file. Private. */
typedef struct YamlSpelling YamlSpelling;

/*
 * Immutable. Aliases and `<<` are resolved, so such a value has the range of what its anchor names.
 * A walk of the whole tree is bounded.
 */
typedef struct YamlValue {
	YamlValueType type;
	int line;               /* in the file, from 1 */
	TextRange range;        /* as the author wrote it, with any tag, anchor and quotes */
	char *text;             /* of a scalar; a boolean's is "true" or "false" */
	char *tag;              /* as written, such as "!src/a.ts"; usually NULL */
	GPtrArray *items;       /* of YamlValue: a list's items, or a map's values */
	GPtrArray *keys;        /* of YamlValue: a map's keys, beside `items` */
	YamlSpelling *spelling; /* private; of a string */
} YamlValue;

/*
 * Parses a file of ctxfs's own, without the client's repairs and extensions. A tag or a repeated
 * key is an error, and `<<` is a key like any other. The caller owns the result. NULL, with `error`
 * set to "LINE: PROBLEM", if it fails.
 */
YamlValue *yaml_parse_strict(Span text, GError **error);

/* Drops a reference to a YamlValue. The last one frees it. */
void yaml_value_unref(gpointer value);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(YamlValue, yaml_value_unref)

/* The value of `key`, or NULL; also if `map` is NULL or no map. */
const YamlValue *yaml_value_get(const YamlValue *map, const char *key);

/* The text of `value` if it is a string, else NULL; also if `value` is NULL. */
const char *yaml_value_string(const YamlValue *value);
