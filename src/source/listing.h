/* How a back end builds a Listing. */
#pragma once

#include "ctxfs/source/source.h"

/* An empty listing, with one reference for the caller. */
Listing *listing_new(void);

/* Appends a copy of `name`. Only for a listing that has not been shared yet. */
void listing_add(Listing *listing, const char *name, SourceType type);

/* Whether both have the same entries in the same order, and the same error. */
bool listing_equal(const Listing *a, const Listing *b);
