/* The lines that a patch of one file shows. */
#pragma once

#include "ctxfs/query/draft.h"

/* A new array of Splice: those of `change`, as whole lines with one more line on each side. */
GArray *hunks_of(const FileChange *change);

/*
 * Whether those lines hold a credential, the value of a variable or of a header, or one of
 * `findings` that no repository can waive.
 */
bool hunks_show_secret(const FileChange *change, const GPtrArray *findings);
