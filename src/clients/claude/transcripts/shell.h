/* Which files a shell command changes, where its text says so plainly. Nothing is run. */
#pragma once

#include "calls.h"

#define SHELL_MAX_KIB 1024

/*
 * Sends an EVENT_SHELL_WRITE for each file that `script` changes, an EVENT_SEEN for each that it
 * prints whole, and last one EVENT_SHELL. It started in the absolute `folder`, or NULL if that is
 * not known. A part that may have been skipped, as after "||", sends nothing and sets `is_unread`.
 * But while the call is pending, every part counts that could run.
 */
void shell_read(const char *script, const char *folder, CallResult result, EventVisitor visit,
		void *data);
