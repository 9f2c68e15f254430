/* What is wrong with a rule's patterns for Copilot CLI, and how to write them. */
#pragma once

#include "ctxfs/engine/decision.h"
#include "ctxfs/engine/finding.h"

/* Why a rule that has a key for patterns is read as having none. */
typedef struct {
	const char *fault, *fix; /* constants; NULL if that is not so */
	int line;
	FindingCode code;
} LostScope;

/* For the document of a rule. */
LostScope scope_find_loss(const Document *rule);

/* A list of the one `pattern`, for the caller to free. NULL if it takes every file. */
PatternList *scope_compile(const char *pattern);

/* What follows the ./ or the slashes at the start of `pattern`. */
const char *scope_skip_root(const char *pattern);

/*
 * A new list of what the author of a `pattern` that matches nothing may have meant, the likeliest
 * first. `folder` is the rule's own, relative to the repository; or NULL.
 */
GPtrArray *scope_guess_meanings(const char *pattern, const char *folder);

/* Why `pattern` matches less than its `meaning`, as a constant. */
const char *scope_explain_meaning(const char *pattern, const char *meaning);

/* A new string with `pattern` in YAML's single quotes, which need no backslashes. */
char *scope_quote(const char *pattern);
