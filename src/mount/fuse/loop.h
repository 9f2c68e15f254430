/* The request loop. */
#pragma once

#include <fuse_lowlevel.h>

/* Why the loop has ended. */
typedef enum {
	LOOP_UNMOUNTED,
	LOOP_SIGNALLED,
	LOOP_FAILED,
} LoopEnd;

/* Answers the requests of `session`, one at a time, until it ends. Call it without the lock. */
LoopEnd loop_run(struct fuse_session *session);
