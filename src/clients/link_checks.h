/* Checks of where a link or an import leads. They suit every client. */
#pragma once

#include "ctxfs/engine/checker.h"

/* Reports it if the file holds secrets. It must be one that loads, or would if it were there. */
void check_secret_loaded(Checker *checker, const Decision *decision);

/* `path` leads out of the repository. Reports the link that does that, if other clones have it. */
void check_link_outside(Checker *checker, const char *path);

/* The same, if the file of `decision` is outside the repository. */
void check_leads_outside(Checker *checker, const Decision *decision);

/* Reports a DECISION_BROKEN_LINK, unless its target is only missing from this clone or view. */
void check_broken_link(Checker *checker, const Decision *link);
