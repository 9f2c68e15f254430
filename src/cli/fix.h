/* ctxfs check --fix. */
#pragma once

#include "cli.h"
#include "ctxfs/query/repair.h"

/*
 * Writes each file of `repair` in one step, with its mode and owner, and says what that has fixed;
 * or with --dry-run appends a patch to `out`. Fails at a file that has changed since it was read.
 */
bool fix_carry_out(const Repair *repair, const Arguments *arguments, const LaunchOptions *options,
		   GString *out, GError **error);
