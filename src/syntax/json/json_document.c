/*
 * cJSON keeps no positions. So the first question about a range walks the text and the tree side by
 * side, and notes the range of every value.
 */
#include "json_parse.h"

#include <pthread.h>
#include <string.h>

struct JsonRanges {
	pthread_mutex_t lock; /* guards the filling of `by_value` */
	GHashTable
		*by_value;   /* cJSON to its index in `ranges`, plus one; NULL until it is needed */
	GArray *ranges;      /* of TextRange */
	GHashTable *dropped; /* see json_parse_counting() */
};

/* A position in a text that is known to be valid JSON. */
typedef struct {
	Span text;
	size_t at;
	int line;
} Cursor;

static JsonDocument *document_new(void)
{
	JsonDocument *document = g_new0(JsonDocument, 1);
	document->ranges = g_new0(JsonRanges, 1);
	pthread_mutex_init(&document->ranges->lock, NULL);
	document->ranges->ranges = g_array_new(FALSE, FALSE, sizeof(TextRange));
	document->ranges->dropped = g_hash_table_new(NULL, NULL);
	return document;
}

static void keep_range(JsonRanges *ranges, const cJSON *value, TextRange range)
{
	g_array_append_val(ranges->ranges, range);
	g_hash_table_insert(ranges->by_value, (cJSON *)value,
			    GUINT_TO_POINTER(ranges->ranges->len));
}

/* Skips white space, commas and colons, and returns the first byte of the token after them. */
static char peek(Cursor *cursor)
{
	for (;; cursor->at++) {
		char c = cursor->text.data[cursor->at];
		if (!g_ascii_isspace(c) && c != ',' && c != ':')
			return c;
		cursor->line += c == '\n';
	}
}

/* Skips one token. Returns 1 if it opens a list or an object, -1 if it closes one, and else 0. */
static int skip_token(Cursor *cursor)
{
	const char *text = cursor->text.data;
	char first = peek(cursor);
	cursor->at++;
	if (first == '[' || first == '{')
		return 1;
	if (first == ']' || first == '}')
		return -1;
	if (first == '"') {
		while (text[cursor->at] != '"')
			cursor->at += text[cursor->at] == '\\' ? 2 : 1;
		cursor->at++;
		return 0;
	}
	while (cursor->at < cursor->text.length &&
	       (g_ascii_isalnum(text[cursor->at]) || text_is_one_of(text[cursor->at], "+-.")))
		cursor->at++;
	return 0;
}

static void skip_member(Cursor *cursor)
{
	skip_token(cursor);
	for (int depth = skip_token(cursor); depth > 0;)
		depth += skip_token(cursor);
}

static void find_ranges(JsonRanges *ranges, Cursor *cursor, const cJSON *value)
{
	for (guint i = GPOINTER_TO_UINT(g_hash_table_lookup(ranges->dropped, value)); i > 0; i--)
		skip_member(cursor);
	peek(cursor);
	TextRange range = { .start = cursor->at, .line = cursor->line };
	if (value->string)
		skip_token(cursor);
	if (skip_token(cursor) > 0) {
		for (const cJSON *child = value->child; child; child = child->next)
			find_ranges(ranges, cursor, child);
		skip_token(cursor);
	}
	range.end = cursor->at;
	keep_range(ranges, value, range);
}

TextRange json_range_of(const JsonDocument *document, const cJSON *value)
{
	JsonRanges *ranges = document->ranges;
	pthread_mutex_lock(&ranges->lock);
	if (!ranges->by_value) {
		ranges->by_value = g_hash_table_new(NULL, NULL);
		Span text = text_span(document->text);
		Cursor cursor = { text, text_skip_bom(text).data - text.data, 1 };
		find_ranges(ranges, &cursor, document->root);
	}
	pthread_mutex_unlock(&ranges->lock);

	guint number = GPOINTER_TO_UINT(g_hash_table_lookup(ranges->by_value, value));
	return number ? g_array_index(ranges->ranges, TextRange, number - 1) : (TextRange){ 0 };
}

TextRange json_key_range_of(const JsonDocument *document, const cJSON *member)
{
	TextRange range = json_range_of(document, member);
	if (!range.end || !member->string || !document->text)
		return range;
	Cursor cursor = { text_span(document->text), range.start, range.line };
	skip_token(&cursor);
	return (TextRange){ range.start, cursor.at, range.line };
}

JsonDocument *json_document_parse(GBytes *decoded_text, int *error_line, GError **error)
{
	g_autoptr(JsonDocument) document = document_new();
	document->text = g_bytes_ref(decoded_text);
	document->root = json_parse_counting(text_span(decoded_text), document->ranges->dropped,
					     error_line, error);
	return document->root ? g_steal_pointer(&document) : NULL;
}

/* `value` as JSON, without its items. */
static cJSON *convert_alone(const YamlValue *value)
{
	switch (value->type) {
	case YAML_VALUE_STRING:
		return cJSON_CreateString(value->text);
	case YAML_VALUE_NUMBER:
		return cJSON_CreateNumber(g_ascii_strtod(value->text, NULL));
	case YAML_VALUE_BOOLEAN:
		return cJSON_CreateBool(strcmp(value->text, "true") == 0);
	case YAML_VALUE_LIST:
		return cJSON_CreateArray();
	case YAML_VALUE_MAP:
		return cJSON_CreateObject();
	default:
		return cJSON_CreateNull();
	}
}

/* `key` is that of `value` in its map, or NULL. */
static cJSON *convert(JsonRanges *ranges, const YamlValue *key, const YamlValue *value)
{
	cJSON *json = convert_alone(value);
	TextRange range = key ? key->range : value->range;
	range.end = MAX(range.end, value->range.end); /* an alias's value stands before the key */
	keep_range(ranges, json, range);

	for (guint i = 0; value->items && i < value->items->len; i++) {
		const YamlValue *name = value->keys ? value->keys->pdata[i] : NULL;
		cJSON *item = convert(ranges, name, value->items->pdata[i]);
		if (name)
			cJSON_AddItemToObject(json, name->text ? name->text : "", item);
		else
			cJSON_AddItemToArray(json, item);
	}
	return json;
}

JsonDocument *json_document_from_yaml(const YamlValue *value)
{
	JsonDocument *document = document_new();
	document->ranges->by_value = g_hash_table_new(NULL, NULL);
	document->root = convert(document->ranges, NULL, value);
	return document;
}

void json_document_free(JsonDocument *document)
{
	if (!document)
		return;
	JsonRanges *ranges = document->ranges;
	pthread_mutex_destroy(&ranges->lock);
	g_clear_pointer(&ranges->by_value, g_hash_table_unref);
	g_array_unref(ranges->ranges);
	g_hash_table_unref(ranges->dropped);
	g_free(ranges);
	g_clear_pointer(&document->text, g_bytes_unref);
	cJSON_Delete(document->root);
	g_free(document);
}
