/* The tests that schema.txt names with `rule=`, because a row cannot say them. */
#pragma once

#include "ctxfs/syntax/json.h"

typedef enum {
	SCHEMA_RULE_NONE,
	SCHEMA_RULE_URL,      /* a string that JavaScript takes for a URL */
	SCHEMA_RULE_CAPTURE,  /* a regular expression with a group that captures */
	SCHEMA_RULE_CLAIMS,   /* a credential masks claims only if it decodes */
	SCHEMA_RULE_DECODING, /* a masked variable that is decoded has no use for extraction */
	SCHEMA_RULE_PAIRS,    /* no variable is named twice in a list of AWS key pairs */
} SchemaRule;

/* Whether `value`, which has the type that its row asks for, passes. */
bool schema_rule_holds(SchemaRule rule, const cJSON *value);
