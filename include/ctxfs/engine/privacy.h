/*
 * What must be kept out of the output. A repository is untrusted: by a link or an import it can
 * have the client read any file of the user's, and ctxfs's output goes into logs and pull requests.
 */
#pragma once

#include "ctxfs/engine/decision.h"
#include "ctxfs/engine/options.h"

/* Stands in the output for a private pattern or rule. */
#define PRIVATE_TEXT "(private)"

/* Why a file is private. */
typedef enum {
	PRIVACY_NONE,
	PRIVACY_OUTSIDE_MARKDOWN, /* the repository leads out to it; only its text may be shown */
	PRIVACY_OUTSIDE,          /* the same for any other type of file; nothing may be shown */
	PRIVACY_SECRET,           /* by its name or its place; nothing may be shown */
} Privacy;

/* The privacy of the file at the real `path`, were the repository to link to it or import it. */
Privacy privacy_of_path(const LaunchOptions *options, const char *path);

/* The privacy of the file that `decision` is about. It is the same with --reveal. */
Privacy privacy_of(const LaunchOptions *options, const Decision *decision);

/* Whether such a file must not be shown, and no advice may bring it into a context. */
bool privacy_is_strict(Privacy privacy);

/* Whether the output must leave out the text of `decision`, for its own sake or a part's. */
bool privacy_withholds_text(const LaunchOptions *options, const Decision *decision);

/* Whether it must leave out the patterns, and all else in the front matter. */
bool privacy_withholds_patterns(const LaunchOptions *options, const Decision *decision);

/* `pattern` of `rule` as it is written, or else PRIVATE_TEXT. */
const char *privacy_quote_pattern(const LaunchOptions *options, const Decision *rule,
				  const Pattern *pattern);
