/* The edits that give a rule the scope that its author meant. They keep its line ends. */
#pragma once

#include "../layers/scoping.h"
#include "ctxfs/engine/decision.h"
#include "ctxfs/engine/finding.h"

/* Adds to `finding`, which may be NULL, those for the fault `scoping` of `rule`, if there are any.
 */
void front_matter_add_fix(Finding *finding, const Decision *rule, Scoping scoping);

/* The same for the patterns of `rule` that YAML takes for something else without quotes. */
void front_matter_add_quotes(Finding *finding, const Decision *rule);

/* The same to put `text` before the byte `at` of one of its patterns, in that string's own quoting.
 */
void front_matter_insert(Finding *finding, const Decision *rule, size_t at, const char *text);
