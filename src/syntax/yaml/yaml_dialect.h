/*
 * Where the client's YAML differs from libyaml's. What only the client accepts is
 * respelled for libyaml, and what only libyaml accepts is refused afterwards.
 */
#pragma once

#include "../offset_map.h"
#include "ctxfs/base/text.h"

#include <yaml.h>

/*
 * A copy of `text` with stand-ins for the characters that libyaml would refuse or misread. The
 * caller owns it. The new `map` gets the way back to `text`.
 */
GString *yaml_dialect_hide(Span text, OffsetMap *map);

/* A scalar or tag as a string, with the stand-ins turned back. The caller frees it. */
char *yaml_dialect_reveal(Span text);

/*
 * If the client accepts what `parser` failed at, respells that in `source`, notes the change in
 * `map`, and returns true.
 */
bool yaml_dialect_respell(GString *source, OffsetMap *map, const yaml_parser_t *parser);

/* Whether the client accepts `tag`, as libyaml gives it. */
bool yaml_dialect_allows_tag(const char *tag);

/*
 * Why the client refuses `value`, a part of the source in quotes or brackets; or NULL. `indent` is
 * the column of the innermost block list or map around it, or -1.
 */
const char *yaml_dialect_check_enclosed(Span value, int indent);
