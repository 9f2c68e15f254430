/* The two roots that Codex knows above a launch folder. They are the same in most repositories. */
#pragma once

#include "ctxfs/engine/options.h"
#include "ctxfs/source/source.h"
#include "ctxfs/syntax/toml.h"

/*
 * A new list of the folders from the project's root down to the launch folder. The root is the
 * nearest that holds one of `markers`, a list of strings; NULL stands for ".git".
 */
GPtrArray *codex_find_walk(Source *source, const LaunchOptions *options, const TomlValue *markers);

/*
 * A new string with the folder whose trust holds for the whole git repository: the main checkout's
 * root, also in a linked worktree. NULL without git, and in a submodule.
 */
char *codex_find_checkout(Source *source, const char *launch_dir);
