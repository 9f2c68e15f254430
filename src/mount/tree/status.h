/* .ctxfs/status.json: the daemon's options and counters. */
#pragma once

#include "tree.h"

/* The text of the file, which the caller frees. */
Rope *status_render(const Mirror *mirror);

/*
 * Whether the mount at `folder` serves with the options of `config`. False if the file cannot be
 * read. It reads from the mount, so it blocks while that daemon is stopped.
 */
bool status_agrees(const char *folder, const MountConfig *config);
