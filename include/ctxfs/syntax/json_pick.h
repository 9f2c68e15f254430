/*
 * Picks a few members out of JSON text in one pass, and builds no tree. It is for logs of
 * gigabytes, of which little is wanted. It checks the nesting and the quotes, and nothing else.
 *
 * A "raw" value is its text as written, with the quotes of a string. An absent one is all zero.
 */
#pragma once

#include "ctxfs/base/text.h"

/* One row of a table, which ends with a row of zeroes. */
typedef struct JsonField JsonField;
struct JsonField {
	Span key;
	size_t offset;            /* of the Span that gets the raw value */
	const JsonField *members; /* to pick in turn, if the value is an object; or NULL */
};

/* A row that stores the member `key` in `field` of the struct `Type`. */
#define JSON_FIELD(key, Type, field, members)                                                      \
	{                                                                                          \
		{ key, sizeof(key) - 1 }, offsetof(Type, field), members                           \
	}

/* Stores the `fields` of the object `text` in `into`. False if `text` is not one whole object. */
bool json_pick(Span text, const JsonField *fields, void *into);

/*
 * Takes the next item from `rest`, which starts as a raw list. Stores it in `item`, and picks its
 * `fields`, which may be NULL. False at the end, and if `rest` is no list.
 */
bool json_pick_next(Span *rest, Span *item, const JsonField *fields, void *into);

/* Whether `raw` is the string `text`, written without escapes. */
bool json_raw_is(Span raw, const char *text);

/* Whether `raw` is `true`. */
bool json_raw_is_true(Span raw);

/* A new string with the text of `raw`, or NULL if it is no string. One thread at a time only. */
char *json_raw_string(Span raw);

/* The value of `raw` if it is a whole number of at most 12 digits; else 0. */
size_t json_raw_count(Span raw);
