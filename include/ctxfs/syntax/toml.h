/* TOML 1.1, as a tree of values that know their lines. */
#pragma once

#include "ctxfs/base/text.h"

#define TOML_MAX_BYTES (1 << 20)
#define TOML_MAX_DEPTH 80 /* of lists and inline tables, and of the parts of one key */

typedef enum {
	TOML_TYPE_STRING,
	TOML_TYPE_INTEGER,
	TOML_TYPE_BOOLEAN,
	TOML_TYPE_LIST,
	TOML_TYPE_TABLE,
	TOML_TYPE_OTHER, /* a float, a date or a time, whose value is not kept */
} TomlType;

/* Immutable once it is parsed. A NUL in a key or a string becomes U+FFFD. */
typedef struct {
	TomlType type;
	int line;         /* from 1 */
	char *key;        /* in its table; else NULL */
	char *text;       /* of a string */
	gint64 number;    /* of an integer; a boolean's is 0 or 1 */
	GPtrArray *items; /* of TomlValue: a list's, or a table's sorted by their keys */
} TomlValue;

/*
 * Parses the bytes of a file, which may start with a BOM, into a table that the caller frees. On
 * failure `error_line` is set, and the message never quotes the text. The error is
 * CTXFS_ERROR_OVER_LIMIT if the text may well be valid: it is too long, or this build has no
 * parser.
 */
TomlValue *toml_parse(Span text, int *error_line, GError **error);

/* Frees `value` and its items. */
void toml_value_free(TomlValue *value);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TomlValue, toml_value_free)

/* The member `key`, or NULL; also if `table` is NULL or no table. */
const TomlValue *toml_get(const TomlValue *table, const char *key);
