/* The costs of one day, kept in a file so that the cost that any path had then can be worked out.
 */
#pragma once

#include "ctxfs/query/survey.h"

typedef struct Baseline Baseline;

/*
 * Reads the file that docs/formats.md describes. Fails if it is damaged, or made for another
 * client or tokenizer than that of `launch`. The caller frees the result.
 */
Baseline *baseline_parse(Span text, const Launch *launch, GError **error);
void baseline_free(Baseline *baseline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Baseline, baseline_free)

/* Whether `text` is blank, or a baseline that this ctxfs could have written, so that none is lost.
 */
bool baseline_may_replace(Span text);

/* The text of the baseline for today's costs. Fails if the survey does. The caller frees it. */
GString *baseline_record(const Survey *survey, GError **error);

/* A layer as the baseline has it. It belongs to the baseline. */
typedef struct {
	const char *file; /* relative to the repository */
	size_t tokens;
	Phase phase;
	guint lines; /* how many places it loads in */
} BaselineLayer;

/* What a path had; or would have had, if it is new. Paths that had the same share one. */
typedef struct {
	GPtrArray *layers; /* of BaselineLayer: those that load on access where the path lies */
	size_t sum;        /* of those and of the launch */
	size_t tokens;     /* what the path cost: that sum, unless it has a line of its own */
} BaselineEntry;

/* The entry of `path`, which is relative to the repository. It belongs to the baseline. */
const BaselineEntry *baseline_find(Baseline *baseline, const char *path);

/* The BaselineLayer of the launch. */
const GPtrArray *baseline_launch(const Baseline *baseline);

/* The layer with the name `file`, or NULL. */
const BaselineLayer *baseline_layer(const Baseline *baseline, const char *file);
