/* The costs of one day, kept in a file so that the cost that any path had then can be worked out.
 */
#pragma once

#include "ctxfs/query/survey.h"

typedef struct Baseline Baseline;

/*
 * Reads the file that docs/formats.md describes. Fails if it is damaged, or counted for another
 * `family`. The caller frees the result.
 */
Baseline *baseline_parse(Span text, TokenFamily family, GError **error);
void baseline_free(Baseline *baseline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Baseline, baseline_free)

/* Whether `text` is blank, or a baseline that this ctxfs could have written, so that none is lost.
 */
bool baseline_may_replace(Span text);

/* The text of the baseline for today's costs. Fails if the survey does. The caller frees it. */
GString *baseline_record(const Survey *survey, GError **error);

/* What `path`, relative to the repository, cost; or would have, if it is new. */
size_t baseline_cost(Baseline *baseline, const char *path);
