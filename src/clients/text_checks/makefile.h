/* The targets of a makefile, as far as its text tells them. Nothing is run. */
#pragma once

#include "ctxfs/base/text.h"

typedef struct Makefile Makefile;

/* A makefile with no text yet, for the caller to free. */
Makefile *makefile_new(void);
void makefile_free(Makefile *makefile);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Makefile, makefile_free)

/* Takes in the text of one file. Appends a copy of each name that it includes to `includes`. */
void makefile_read(Makefile *makefile, Span text, GPtrArray *includes);

/*
 * Adds all that may be a target to the set `targets`, which frees its strings. A "*" stands for
 * what only make can know: the stem of a pattern rule, or the result of a function.
 */
void makefile_list_targets(const Makefile *makefile, GHashTable *targets);
