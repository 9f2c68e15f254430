/*
 * What to do about a file that does not load as hoped. Each result is one line, fit for a terminal.
 */
#pragma once

#include "../layers/scoping.h"
#include "ctxfs/engine/context.h"

/* The fix for an outcome other than DECISION_LOADS. */
char *advise_outcome(Source *source, const Context *context, const Outcome *outcome);

char *advise_scoping(Scoping scoping);

/* What is wrong with a pattern, going by its text, and the fix; both NULL if nothing is. */
typedef struct {
	char *fault, *fix;
	char *rewritten; /* the pattern that was meant, if that is plain */
	bool is_certain; /* it can match nothing in any repository */
} PatternAdvice;

PatternAdvice advise_pattern(const Pattern *pattern, const char *base);
/* For a pattern whose brackets are meant as text. */
PatternAdvice advise_brackets(const Pattern *pattern);

void pattern_advice_clear(PatternAdvice *advice);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PatternAdvice, pattern_advice_clear)

/* The import that brings `file` into the instruction file `importer`. */
char *advise_import(const char *importer, const char *file);

/* The path at which Claude Code would find a file like `path`, or NULL if it is no such file. */
char *advise_name(const char *path);

/* Whether a file of this name is likely to hold secrets. */
bool name_suggests_secrets(const char *path);
