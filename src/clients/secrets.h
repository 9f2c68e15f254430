/* The one list of what counts as secret, whichever client would read the file. */
#pragma once

#include <stdbool.h>

/* Whether the file is likely to hold secrets, by its name or its place. `path` may be relative. */
bool path_holds_secrets(const char *path);
