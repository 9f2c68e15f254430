/* Checks of a file that does not load, or not as it is written. They suit every client. */
#pragma once

#include "ctxfs/engine/checker.h"

/* Reports it if `decision` is of a broken link, or of a file that cannot be read whole. */
void check_unreadable(Checker *checker, const Decision *decision);

/* Reports it if `layer`, which has been read, is not UTF-8. */
void check_utf8(Checker *checker, const Decision *layer);

/*
 * The file at `path` would load at launch if it were at `right`. Reports that, unless it leads to
 * a private file, which no advice may bring into the context.
 */
void check_misnamed(Checker *checker, const char *path, const char *right);
