/* Strict JSON, as the client reads its settings. */
#pragma once

#include "ctxfs/base/json_out.h"

/*
 * Parses decoded `text`, which may start with a BOM, accepting what JavaScript accepts. Of
 * duplicate keys only the last is kept. On failure `error_line` is set; the message never quotes
 * the text. cJSON writes a global, so one thread at a time may call this.
 */
cJSON *json_parse(Span text, int *error_line, GError **error);

/* The member `key`, or NULL; also if `object` is NULL or no object. */
const cJSON *json_get(const cJSON *object, const char *key);

/*
 * The line of `text`, which `root` was parsed from, that has `value`: a member or a string in a
 * list.
 */
int json_line_of(Span text, const cJSON *root, const cJSON *value);

/* Whether `list`, which may be anything or NULL, is a list that holds `string`. */
bool json_list_has(const cJSON *list, const char *string);
