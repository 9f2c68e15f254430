/*
 * Where the YAML of Claude Code 2.1.358 differs from libyaml's. What only the client accepts is
 * respelled for libyaml, and what only libyaml accepts is refused afterwards.
 */
#pragma once

#include "ctxfs/text.h"

#include <yaml.h>

/* A copy of `text` with stand-ins for the characters that libyaml would refuse or misread. */
GString *yaml_dialect_hide(Span text);

/* A scalar or tag as a string, with the stand-ins turned back. */
char *yaml_dialect_reveal(Span text);

/* If the client accepts what `parser` failed at, respells that in `source` and returns true. */
bool yaml_dialect_respell(GString *source, const yaml_parser_t *parser);

/* The place of an event in the source. */
typedef struct {
	Span text;    /* the event's own; the rest of the source follows it, then NUL */
	int indent;   /* the column of the innermost block list or map around it, or -1 */
	bool in_flow; /* inside [...] or {...} */
} YamlPlace;

/* Why the client refuses the node that `event` starts, or NULL. `tag` may be NULL. */
const char *yaml_dialect_objection(const yaml_event_t *event, const char *tag, YamlPlace place);
