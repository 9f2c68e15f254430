/* Values that are worked out from something immutable, once, and kept for as long as it lives. */
#pragma once

#include <glib.h>

/* How to make one kind of value. Its address tells it from the other kinds. */
typedef struct {
	void *(*make)(void *owner);
	GDestroyNotify free;
} Derivation;

/* The values of one owner. Starts as zeroes. One thread at a time may use it. */
typedef struct {
	GSList *values;
} Derived;

/* What `how` makes of `owner`, which has `derived`. The value belongs to `derived`. */
void *derived_get(Derived *derived, const Derivation *how, void *owner);

/* Frees the values, the last one made first. */
void derived_clear(Derived *derived);
