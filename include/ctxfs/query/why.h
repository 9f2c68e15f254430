/* Why one file does or does not load for one path. */
#pragma once

#include "ctxfs/query/layer_name.h"
#include "ctxfs/query/survey.h"

/* What the verdicts about one file share, whatever their paths. */
typedef struct Groundwork Groundwork;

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
	char *fix;              /* NULL if it loads, and does all that it seems to */
	Groundwork *groundwork; /* private */
} Verdict;

/* Fails if the survey is needed and fails. The caller frees the result. */
Verdict *verdict_new(const Survey *survey, const char *path, const LayerName *layer,
		     GError **error);

/* The same for another `path`, with the survey and the layer of `first`. It repeats no work. */
Verdict *verdict_new_like(const Verdict *first, const char *path, GError **error);

void verdict_free(Verdict *verdict);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Verdict, verdict_free)
