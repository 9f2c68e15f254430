/* Keys and tokens that were pasted into a text, known by the form that their issuers give them. */
#pragma once

#include "ctxfs/base/text.h"

/* A key or token in a text. */
typedef struct {
	const char *name; /* as in "a GitHub token"; NULL if there is no credential */
	Span text;
} Credential;

/* The first credential in `text` that is no placeholder and no documented example. */
Credential credential_find(Span text);
