/* ctxfs check --fix. */
#pragma once

#include "cli.h"
#include "ctxfs/query/repair.h"

/*
 * Writes each file of the repair in one step, with its mode and owner. A file that has changed
 * since it was read is left alone. Returns false, with `error` set, if any file is not written.
 */
bool fix_write(const Repair *repair, const LaunchOptions *options, GError **error);
