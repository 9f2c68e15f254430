/* Characters that a person cannot see, or cannot tell from others. */
#pragma once

#include "ctxfs/engine/checker.h"

/* Whether `c` takes no room: a zero-width space, a joiner, a mark of direction and the like. */
bool character_is_invisible(gunichar c);

/* Reports those in the document of `decision` that can hide text from a reviewer. */
void check_hidden_text(Checker *checker, const Decision *decision);

/* Reports those that an editor puts in, where they change what the front matter means. */
void check_front_matter_characters(Checker *checker, const Decision *decision);
