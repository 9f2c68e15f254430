/* One mount from start to end: it owns the FUSE session, the tree and both threads. */
#pragma once

#include "ctxfs/mount/mount.h"

#include <sys/types.h>

typedef struct Daemon Daemon;

/*
 * Mounts at the empty `folder`, where requests wait until daemon_serve(). It starts no thread, so
 * the caller may still fork. Both arguments must outlive the result, which the caller frees.
 * Returns NULL and sets `error` if the mount is refused.
 */
Daemon *daemon_new(const MountConfig *config, const char *folder, GError **error);

/* The device number of the mount, as the mount table gives it. */
dev_t daemon_device(const Daemon *daemon);

/*
 * Serves the mount until it is unmounted or a signal ends it; call it once. When the mount is
 * ready, a line feed is written to `*ready_fd` unless that is -1, and it is closed and set to -1.
 * Returns false and sets `error` if it cannot start, or loses the connection to the kernel.
 */
bool daemon_serve(Daemon *daemon, int *ready_fd, GError **error);

/* Unmounts, unless daemon_serve() has done that, and frees `daemon`. */
void daemon_free(Daemon *daemon);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Daemon, daemon_free)
