/* The second thread: it waits for changes to settle, finds what they touch, and announces that. */
#pragma once

#include "announce.h"

typedef struct Notifier Notifier;

/*
 * Starts the thread. `source_fd` is what source_watch() returned, and `fuse_fd` is the session's
 * /dev/fuse; both stay the caller's. Returns NULL and sets `error` if no thread can be made.
 */
Notifier *notifier_start(SharedState *state, Announcer *announcer, int source_fd, int fuse_fd,
			 GError **error);

/* Wakes the thread if there is work for it. For the request thread, with the lock held. */
void notifier_wake(Notifier *notifier);

/*
 * Ends the thread and frees `notifier`. Call it without the lock, and after closing /dev/fuse: an
 * announcement may be waiting for an answer that will not come.
 */
void notifier_stop(Notifier *notifier);
