/* How Claude Code 2.1.358 rewrites front matter that does not parse, before it tries again. */
#pragma once

#include "ctxfs/base/text.h"

typedef enum {
	YAML_REPAIR_FIRST, /* quotes whatever looks special, but not on lines that end in CRLF */
	YAML_REPAIR_LAST,  /* takes those lines too, but gives up rather than change a meaning */
} YamlRepair;

/* `text` repaired, line for line; NULL if the repair gives up. */
GString *yaml_repair(Span text, YamlRepair repair);
