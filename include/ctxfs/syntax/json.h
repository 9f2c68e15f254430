/* Strict JSON, as the client reads its settings. */
#pragma once

#include "ctxfs/base/json_out.h"
#include "ctxfs/syntax/yaml_value.h"

/* The private part of a JsonDocument. */
typedef struct JsonRanges JsonRanges;

/* A tree of values that knows where each is written. Do not change the tree. */
typedef struct {
	GBytes *text; /* what was parsed; NULL for a document made from YAML */
	cJSON *root;
	JsonRanges *ranges; /* private */
} JsonDocument;

/* As json_parse(), but the result keeps a reference to the text. The caller frees it. */
JsonDocument *json_document_parse(GBytes *decoded_text, int *error_line, GError **error);

/* A copy of `value` as JSON, with the ranges of the YAML. Never fails. The caller frees it. */
JsonDocument *json_document_from_yaml(const YamlValue *value);

/* Frees `document`, which may be NULL, with its tree. */
void json_document_free(JsonDocument *document);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(JsonDocument, json_document_free)

/*
 * Where `value` is written. The range of a member of an object starts at its key. All zero if
 * `value` is NULL or not of this document. The first call reads the whole text, and later ones take
 * constant time. Any thread may call this.
 */
TextRange json_range_of(const JsonDocument *document, const cJSON *value);

/* The same for only the key of `member`, with its quotes; in YAML, for the whole member. */
TextRange json_key_range_of(const JsonDocument *document, const cJSON *member);

/*
 * Parses decoded `text`, which may start with a BOM, accepting what JavaScript accepts. Of
 * duplicate keys only the last is kept. The caller owns the tree. On failure `error_line` is set,
 * unless it is NULL; the message never quotes the text. cJSON writes a global, so only one thread
 * at a time may call this.
 */
cJSON *json_parse(Span text, int *error_line, GError **error);

/* The member `key`, or NULL; also if `object` is NULL or no object. */
const cJSON *json_get(const cJSON *object, const char *key);

/* The member `key` of `object` if it is a string, else NULL. `object` may be anything. */
static inline const char *member_string(const cJSON *object, const char *key)
{
	return cJSON_GetStringValue(json_get(object, key));
}

/* Whether `list`, which may be anything or NULL, is a list that holds `string`. */
bool json_list_has(const cJSON *list, const char *string);
