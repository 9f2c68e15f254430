/* What a text of the client's own costs. ctxfs holds such counts, and never the texts. */
#pragma once

#include "ctxfs/tokens/tokens.h"

/* A count for each family. */
typedef struct {
	int v4_7, v3;
} Tokens;

/* The count for `family`. */
static inline long tokens_for(Tokens tokens, TokenFamily family)
{
	return family == TOKENS_V3 ? tokens.v3 : tokens.v4_7;
}
