/* The step of toml_parse() that toml++ takes. */
#pragma once

#include "ctxfs/syntax/toml.h"

/* The library's own messages quote the text, which may be private. */
#define TOML_INVALID "it is not valid TOML"

/* A new value without content. A list or a table has an empty `items`, which owns what is added. */
TomlValue *toml_value_new(TomlType type, int line);

/* As toml_parse(), for a text that toml_parse.c has made safe for the library. */
TomlValue *toml_library_parse(Span text, int *error_line, GError **error);
