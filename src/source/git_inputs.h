/* Git reads its own files, behind the source's back. A watching source is told of them here. */
#pragma once

#include "node.h"

/*
 * Makes the work at hand depend on all that decides whether git tracks or ignores `path` in the
 * work tree of `layout`. Call it before git is asked. It does nothing unless the source is
 * watching.
 */
void git_inputs_watch(Source *source, const GitLayout *layout, const char *path);

/*
 * Keeps `error` for source_check_git(), and makes the work at hand depend on git's working again.
 * `retry` is called with the node of the real `path`.
 */
void git_inputs_record_failure(Source *source, const char *path, const GError *error, Retry retry);
