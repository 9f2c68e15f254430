/* What is wrong with a rule's pattern, going by its text alone. */
#pragma once

#include "ctxfs/syntax/pattern.h"

/* The fault and the fix are NULL if nothing is wrong. */
typedef struct {
	char *fault, *fix;
	char *rewritten; /* the pattern that was meant, if that is plain */
	bool is_certain; /* it can match nothing in any repository */
} PatternAdvice;

/* For a pattern that starts at the folder `base`. The caller clears the result. */
PatternAdvice advise_pattern(const Pattern *pattern, const char *base);

/* The same, for a pattern whose brackets are meant as text. */
PatternAdvice advise_brackets(const Pattern *pattern);

/* Frees its strings. */
void pattern_advice_clear(PatternAdvice *advice);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PatternAdvice, pattern_advice_clear)
