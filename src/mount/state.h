/*
 * What the daemon's two threads share. The request thread answers the kernel, and keeps its own
 * state in a Server (fuse/request.h). The notifier tells watchers, and keeps its own in a Notifier.
 *
 * A function whose name ends in `_unlocking` is called with the lock held and returns with it held,
 * but drops it in between. Across such a call the other thread may change anything, and only what
 * has a hold (tree/inodes.h) is sure to stay alive. No other function drops its caller's lock.
 */
#pragma once

#include "tree/tree.h"

#include <pthread.h>

typedef struct {
	/* These do not change once the second thread has started. */
	const MountConfig *config;
	const char *folder; /* where it is mounted */
	dev_t device;       /* of the mount */

	pthread_mutex_t lock; /* guards the rest, and all that it leads to */
	Source *source;
	Mirror *mirror;
	bool had_request; /* since the notifier last looked for watchers */
	bool stopping;
} SharedState;
