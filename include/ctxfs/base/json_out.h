/* Builds JSON from names that may be any bytes. */
#pragma once

#include "ctxfs/base/text.h"

#include <cJSON.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(cJSON, cJSON_Delete)

/* Adds a copy of `text` to `object`, with U+FFFD for bad UTF-8. A NULL `text` adds null. */
void json_add_text(cJSON *object, const char *key, const char *text);

/* Adds `count` to `object`, as a number. */
void json_add_count(cJSON *object, const char *key, size_t count);

/* Adds `number`, or null if it is not known. */
void json_add_number_if(cJSON *object, const char *key, bool is_known, double number);

/* Appends a copy of `text` to `array`, as json_add_text() adds one. */
void json_append_text(cJSON *array, const char *text);

/* Appends an empty object to `array`, which owns it, and returns it. */
cJSON *json_append_object(cJSON *array);

/* Appends `value` to `out`, as one line. */
void json_print(GString *out, const cJSON *value);

/* As json_print(), but leaves out the braces of an object or the quotes of a string. */
void json_print_inside(GString *out, const cJSON *value);

/* `text`, valid UTF-8, as a JSON string in quotes. It may hold NUL. The caller owns the result. */
GBytes *json_quote(Span text);
