/*
 * Hooks that are written in the wrong place. If one may have been meant to guard a tool, the client
 * ignores its whole file, so that the file's permissions do not apply without their guard.
 */
#pragma once

#include "ctxfs/syntax/json.h"

/*
 * The member of `settings`, or of its `hooks`, that holds such a hook; or NULL. `is_event` says
 * whether the client has an event of a name.
 */
const cJSON *stray_hooks_find(const cJSON *settings, bool (*is_event)(const char *name));
