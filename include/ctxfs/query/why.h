/* Why one file does or does not load for one path. */
#pragma once

#include "ctxfs/query/layer_name.h"
#include "ctxfs/query/survey.h"

/* The answer. It holds for as long as the survey's resolver. */
typedef struct {
	const LaunchOptions *options;
	const char *path, *file;
	DecisionCode code;
	const Decision *decision; /* NULL if the client never looks at the file */
	const char *pattern;      /* that decides, for or against; or NULL */
	const char *deciding_file;
	int line; /* in that file; 0 if no one line decides */
	char *reason;
	char *fix; /* NULL if it loads, and does all that it seems to */

	/* For a file that is no layer: a launch that decides about such files too. */
	LaunchOptions whole_options;
	Resolver *whole_resolver; /* or NULL */
} Verdict;

/* Fails if the survey is needed and fails. The caller frees the result. */
Verdict *verdict_new(const Survey *survey, const char *path, const LayerName *layer,
		     GError **error);
void verdict_free(Verdict *verdict);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Verdict, verdict_free)
