/* How far apart two spellings are. */
#pragma once

#include <stddef.h>

#define EDIT_DISTANCE_MAX_BYTES 255

/*
 * The edits that turn `a` into `b`: a byte is added, dropped, replaced, or swapped with the next.
 * Neither may be longer than EDIT_DISTANCE_MAX_BYTES.
 */
size_t edit_distance(const char *a, const char *b);
