/* The folders from the top down to the launch folder, and which parts of them count. */
#pragma once

#include "../settings/config.h"

/* A new list of those folders. */
GPtrArray *folders_to_launch(const Config *config);

/* Whether the .claude of `folder` is a project's, and not the user's own. */
bool folder_has_dot_claude(const Config *config, const char *folder);

/* Whether `folder` is of the main checkout, around the linked worktree that the launch is in. */
bool folder_is_main_checkout(const Config *config, const char *folder);
