/*
 * Each further client that a repository is set up for takes a survey of its own. So while the user
 * types, those clients' findings are carried over from the last whole check.
 */
#pragma once

#include "ctxfs/query/check.h"

/* Starts as zeroes. */
typedef struct {
	GPtrArray *findings; /* of Finding; NULL if the next check must be whole */
	GPtrArray *owner;    /* a reference to the list that owns them */
} Carried;

/* Keeps the other clients' findings of a whole check, in place of those before. */
void carried_take(Carried *carried, const Findings *whole);

/* Frees what `carried` holds, and leaves it empty. */
void carried_clear(Carried *carried);

/* Whether one of the findings is in the file at the real `path`. */
bool carried_is_in(const Carried *carried, Source *source, const char *path);

/*
 * Moves the findings in the file at the real `path` along with an edit of it, and drops those whose
 * text it has changed. The bytes are the file's own, and either may be NULL for none.
 */
void carried_follow_edit(Carried *carried, Source *source, const char *path, GBytes *before,
			 GBytes *after);
