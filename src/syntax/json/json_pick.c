#include "ctxfs/syntax/json_pick.h"

#include "ctxfs/base/json_out.h"

#include <string.h>

#define COUNT_MAX_DIGITS 12

/* Each function here takes where a part starts, and returns where it ends; NULL if it is broken. */

static const char *skip_space(const char *at, const char *end)
{
	while (at < end && (unsigned char)*at <= ' ')
		at++;
	return at;
}

static const char *skip_string(const char *at, const char *end)
{
	while ((at = memchr(at + 1, '"', end - at - 1))) {
		const char *escapes = at;
		while (escapes[-1] == '\\')
			escapes--;
		if ((at - escapes) % 2 == 0)
			return at + 1;
	}
	return NULL;
}

static const char *skip_nested(const char *at, const char *end)
{
	for (size_t depth = 0; at && at < end;) {
		char c = *at;
		at = c == '"' ? skip_string(at, end) : at + 1;
		if (c == '{' || c == '[')
			depth++;
		else if ((c == '}' || c == ']') && --depth == 0)
			return at;
	}
	return NULL;
}

static const char *skip_scalar(const char *at, const char *end)
{
	const char *start = at;
	while (at < end && (unsigned char)*at > ' ' && *at != ',' && *at != '}' && *at != ']')
		at++;
	return at > start ? at : NULL;
}

static const JsonField *find_field(const JsonField *fields, Span key)
{
	for (; fields->key.data; fields++)
		if (fields->key.length == key.length &&
		    memcmp(fields->key.data, key.data, key.length) == 0)
			return fields;
	return NULL;
}

static const char *pick_members(const char *at, const char *end, const JsonField *fields,
				void *into);

static const char *pick_value(const char *at, const char *end, const JsonField *fields, void *into)
{
	if (at == end)
		return NULL;
	if (*at == '"')
		return skip_string(at, end);
	if (*at == '{' && fields)
		return pick_members(at, end, fields, into);
	return *at == '{' || *at == '[' ? skip_nested(at, end) : skip_scalar(at, end);
}

/* It recurses only as deep as the tables nest. */
static const char *pick_members(const char *at, const char *end, const JsonField *fields,
				void *into)
{
	do {
		at = skip_space(at + 1, end);
		if (at == end || *at != '"')
			break;
		const char *key = at + 1;
		if (!(at = skip_string(at, end)))
			return NULL;
		const JsonField *field = find_field(fields, (Span){ key, at - 1 - key });
		at = skip_space(at, end);
		if (at == end || *at != ':')
			return NULL;

		const char *value = skip_space(at + 1, end);
		if (!(at = pick_value(value, end, field ? field->members : NULL, into)))
			return NULL;
		if (field)
			*(Span *)((char *)into + field->offset) = (Span){ value, at - value };
		at = skip_space(at, end);
	} while (at < end && *at == ',');
	return at < end && *at == '}' ? at + 1 : NULL;
}

bool json_pick(Span text, const JsonField *fields, void *into)
{
	if (text.length == 0)
		return false;
	const char *end = text.data + text.length;
	const char *at = skip_space(text.data, end);
	at = at < end && *at == '{' ? pick_members(at, end, fields, into) : NULL;
	return at && skip_space(at, end) == end;
}

bool json_pick_next(Span *rest, Span *item, const JsonField *fields, void *into)
{
	if (rest->length == 0 || (*rest->data != '[' && *rest->data != ','))
		return false;
	const char *end = rest->data + rest->length;
	const char *start = skip_space(rest->data + 1, end);
	const char *at = pick_value(start, end, fields, into);
	if (!at)
		return false;
	*item = (Span){ start, at - start };
	*rest = text_skip(*rest, skip_space(at, end) - rest->data);
	return true;
}

bool json_raw_is(Span raw, const char *text)
{
	size_t length = strlen(text);
	return raw.length == length + 2 && *raw.data == '"' &&
	       memcmp(raw.data + 1, text, length) == 0;
}

bool json_raw_is_true(Span raw)
{
	return text_starts_with(raw, "true");
}

char *json_raw_string(Span raw)
{
	if (raw.length < 2 || *raw.data != '"')
		return NULL;
	if (!memchr(raw.data, '\\', raw.length))
		return g_strndup(raw.data + 1, raw.length - 2);
	g_autoptr(cJSON) value = cJSON_ParseWithLength(raw.data, raw.length);
	return g_strdup(cJSON_GetStringValue(value));
}

size_t json_raw_count(Span raw)
{
	size_t count = 0;
	for (size_t i = 0; i < raw.length; i++) {
		if (i == COUNT_MAX_DIGITS || !g_ascii_isdigit(raw.data[i]))
			return 0;
		count = 10 * count + (size_t)(raw.data[i] - '0');
	}
	return count;
}
