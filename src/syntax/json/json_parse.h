/* What a JsonDocument needs from the parser, beyond the tree. */
#pragma once

#include "ctxfs/syntax/json.h"

/*
 * As json_parse(). Members with a repeated key are in the text but not in the tree. So `dropped`,
 * unless it is NULL, gets for each member the number of such members straight before it, if any.
 */
cJSON *json_parse_counting(Span text, GHashTable *dropped, int *error_line, GError **error);
