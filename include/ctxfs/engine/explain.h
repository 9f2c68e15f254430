/* Decisions in words. Each result is a new string on one line, fit for a terminal. */
#pragma once

#include "ctxfs/engine/context.h"

/* Why the file loads, in a few words, or else why it does not. */
char *explain_outcome(const Context *context, const Outcome *outcome);

/* What to do about a file that does not load. It never advises to load a secret. */
char *advise_outcome(Source *source, const Context *context, const Outcome *outcome);

/* Where an import is written, as in "imported at README.md:3". */
char *explain_import(const LaunchOptions *options, const Decision *import);

/* The pattern by which `outcome` loads, as in "line 3 matches: *.sql". It must have one. */
char *explain_match(const LaunchOptions *options, const Outcome *outcome);

/* A setting and where it is made: "WHAT at FILE:LINE", "WHAT in the environment" or an option. */
char *explain_setting(const LaunchOptions *options, Cause cause);

/* What a guard's verdict rests on, as in "by Edit(legacy/) at FILE:4". */
char *explain_guard(const LaunchOptions *options, const Guard *guard);
