/* Keys and tokens that were pasted into a text, known by the form that their issuers give them. */
#pragma once

#include "ctxfs/base/text.h"

/* A key or token in a text. */
typedef struct {
	const char *name; /* as in "a GitHub token"; NULL if there is no credential */
	Span secret;      /* what follows the prefix or the title, which all of its kind have */
} Credential;

/* The first credential in `text` that is no placeholder and no documented example. */
Credential credential_find(Span text);

/* A new string as long as `text`, in which each character of a credential's secret is a star. */
char *credential_mask(Span text);
