/* Follows the paragraphs that have left a file to the files that have them now. */
#pragma once

#include "ctxfs/engine/decision.h"

/* A paragraph that its file no longer has, or has only a part of. */
typedef struct {
	int line, last_line;
	size_t tokens;
	const Decision *to; /* NULL if some sentence of it is now nowhere */
	int to_line;
	bool follows_on; /* no paragraph that stays lies between it and the departure before it */
} Departure;

/* The files in which paragraphs are looked for. Each is cut up when it is first needed. */
typedef struct Destinations Destinations;

/* An empty set, for the caller to free. */
Destinations *destinations_new(void);
void destinations_free(Destinations *destinations);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Destinations, destinations_free)

/* Adds `file`, which has a document. `was` is the one that it had before, or NULL if it is new. */
void destinations_add(Destinations *destinations, const Decision *file, const Document *was);

/* A new array with the Departure of each paragraph that has left `before`, in order. */
GArray *destinations_follow(Destinations *destinations, const Decision *before, TokenFamily family);
