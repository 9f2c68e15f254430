/* The file that --baseline names. It is the repository's, so anything may stand in its place. */
#pragma once

#include "ctxfs/query/baseline.h"

/*
 * Fails unless `path` is a sound baseline for `launch`. It is read from `index`, if that is not
 * NULL and has it, and else from the disk. The caller frees the result.
 */
Baseline *baseline_file_read(const char *path, Source *index, const Launch *launch, GError **error);

/*
 * Writes today's costs, in one step, to the file that `path` is or leads to. Fails, and changes
 * nothing, unless that is new, empty or a baseline.
 */
bool baseline_file_write(const char *path, const Survey *survey, GError **error);
