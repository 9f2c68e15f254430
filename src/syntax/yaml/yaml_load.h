/* Builds a YamlValue from libyaml's events. */
#pragma once

#include "../offset_map.h"
#include "ctxfs/syntax/yaml_value.h"

/* Why a text did not parse. */
typedef struct {
	const char *message; /* static, and so never a quotation of the text */
	int line;
	bool is_vague; /* the cause may well be on another line */
	bool over_limit;
} YamlProblem;

/* Where a YAML text comes from. */
typedef struct {
	const char *file;     /* the whole decoded file */
	const OffsetMap *map; /* from the YAML text to `file` */
	int first_line;
} YamlOrigin;

/* Parses `text` without repairs. The caller owns the result. On NULL, `problem` is set. */
YamlValue *yaml_load(Span text, YamlOrigin origin, YamlProblem *problem);

/* The same without the client's extensions: a repeated key fails, and `<<` is a plain key. */
YamlValue *yaml_load_standard(Span text, YamlOrigin origin, YamlProblem *problem);

/* A value without text or items. Values count references, since aliases share them. */
YamlValue *yaml_value_new(YamlValueType type, int line);

/* Adds a reference to `value`, and returns it. */
YamlValue *yaml_value_ref(YamlValue *value);

/* The type of the unquoted, untagged scalar `text` in the core schema. */
YamlValueType yaml_plain_type(const char *text);
