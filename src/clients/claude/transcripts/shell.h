/* Which files a shell command changes, where its text says so plainly. Nothing is run. */
#pragma once

#include "ctxfs/engine/transcript.h"

#define SHELL_MAX_KIB 1024

/*
 * Sends an EVENT_SHELL_WRITE for each file that `script` changes, an EVENT_SEEN for each that it
 * prints whole, and last one EVENT_SHELL. It started in the absolute `folder`, or NULL if that is
 * not known. If it `has_failed`, only the parts count that must have run before the failure.
 */
void shell_read(const char *script, const char *folder, bool has_failed, EventVisitor visit,
		void *data);
