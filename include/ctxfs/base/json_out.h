/* Builds JSON from names that may be any bytes. */
#pragma once

#include "ctxfs/base/text.h"

#include <cJSON.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(cJSON, cJSON_Delete)

/* Adds `text`, with U+FFFD for bad UTF-8; null if it is NULL. */
void json_add_text(cJSON *object, const char *key, const char *text);
void json_add_count(cJSON *object, const char *key, size_t count);

/* Each appends to `array`. The second returns the new object. */
void json_append_text(cJSON *array, const char *text);
cJSON *json_append_object(cJSON *array);

/* Appends `value` to `out`, as one line. */
void json_print(GString *out, const cJSON *value);

/* Appends an object without its braces, or a string without its quotes, to go with other parts. */
void json_print_inside(GString *out, const cJSON *value);

/* `text`, valid UTF-8, as a JSON string. */
GBytes *json_quote(Span text);
