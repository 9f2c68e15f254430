/*
 * The method of docs/tokens.md with no shortcuts: clean all the text, mark all of it, then walk a
 * trie from every offset. It is the benchmark's baseline and the tests' oracle, and shares only the
 * classes of characters with the real counter.
 */
#pragma once

#include "ctxfs/tokens/tokens.h"

#include <glib.h>

typedef struct PlainCounter PlainCounter;

/* Loads the vocabulary from the build folder. Aborts if it cannot. */
PlainCounter *plain_counter_new(TokenFamily family);
void plain_counter_free(PlainCounter *counter);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PlainCounter, plain_counter_free)

size_t plain_counter_count(const PlainCounter *counter, const char *text, size_t length);
