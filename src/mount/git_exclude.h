/* git's info/exclude: the one thing besides its link that ctxfs writes in a repository. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/*
 * Adds the real `path` to the info/exclude of the repository that it is in, unless it is there or
 * there is no repository. On failure, such as a full disk, the file keeps the text that it had.
 */
bool git_exclude(const char *path, GError **error);
