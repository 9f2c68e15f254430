/* A revision that a command compares with. */
#pragma once

#include "ctxfs/query/survey.h"

/* One revision of a session's repository. It starts as zeroes, and owns all three. */
typedef struct {
	char *name; /* NULL for the state that the session itself shows */
	Source *source;
	Resolver *resolver;
} Revision;

/*
 * Opens `revision`, whose name is set, and turns `survey` from one of the session into one of that
 * revision. Without a name it does nothing. Returns false, with `error` set, if git fails.
 */
bool revision_open(Revision *revision, RevisionForm form, Survey *survey, GError **error);

/* Frees what `revision` holds. */
void revision_clear(Revision *revision);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Revision, revision_clear)
