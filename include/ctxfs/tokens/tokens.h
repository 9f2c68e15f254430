/* Exact token counts, offline. docs/tokens.md gives the method and how far it is proven. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Models of one family share a tokenizer. */
typedef enum {
	TOKENS_V4_7,
	TOKENS_V3,
} TokenFamily;

/* "v4.7" or "v3". */
const char *token_family_name(TokenFamily family);

/*
 * Finds the family of `model`: a family's own name, a model's name in any provider's spelling, or
 * an alias such as "haiku" or "sonnet[1m]". Returns false, leaving `family` alone, if it is
 * unknown.
 */
bool token_family_of_model(const char *model, TokenFamily *family);

/* A model's version as one number, by which versions can be compared. */
#define MODEL_VERSION(major, minor) ((major)*100 + (minor))

/* The MODEL_VERSION() in a model's full `name`, which is in lower case; 0 if it has none. */
int model_version_of(const char *name);

/* The family of the models of a MODEL_VERSION(). */
TokenFamily token_family_of_version(int version);

/* The tokens that `text` costs on a line of its own. Takes any bytes, on any thread. */
size_t tokens_count(TokenFamily family, const char *text, size_t length);
