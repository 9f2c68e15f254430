/* The resolver's decisions in words. Each result is one line, fit for a terminal. */
#pragma once

#include "ctxfs/engine/context.h"

/* Why the file loads, in a few words, or else why it does not. */
char *explain_outcome(const Context *context, const Outcome *outcome);

/* "CLAUDE.md:12", or the name alone if `line` is 0. */
char *explain_position(const LaunchOptions *options, const char *file, int line);

/* The file's name and, for an import, where it is imported. */
char *explain_subject(const LaunchOptions *options, const Decision *decision);

/* Why a rule that was meant to be scoped is not, or NULL. */
char *explain_scoping(const Document *rule);

/* What the client misreads in a file that is saved this way, or NULL. */
const char *explain_encoding(Encoding encoding);

/* What decides a guard's verdict, such as "by Edit(legacy/) at .claude/settings.json:4". */
char *explain_guard(const Launch *launch, const Guard *guard);

/* "returns" at once after compaction, or is "lost" until the next access. */
const char *fate_in_compaction(const Decision *layer);
