/* How the client rewrites front matter that does not parse, before it tries again. */
#pragma once

#include "../offset_map.h"
#include "ctxfs/base/text.h"

/* The repairs, in the order in which the client tries them. */
typedef enum {
	YAML_REPAIR_FIRST, /* quotes whatever looks special, but not on lines that end in CRLF */
	YAML_REPAIR_LAST,  /* takes those lines too, but gives up rather than change a meaning */
} YamlRepair;

/*
 * `text` repaired, line for line, which the caller owns; NULL if the repair gives up. The new `map`
 * gets the way back to `text`.
 */
GString *yaml_repair(Span text, YamlRepair repair, OffsetMap *map);
