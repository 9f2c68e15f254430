/* The FUSE daemon. docs/mount.md says what it promises to readers and to watchers. */
#pragma once

#include "ctxfs/engine/options.h"

/* What to mount, where and how. */
typedef struct {
	const LaunchOptions *launch;
	const char *repository;  /* the real path of the folder to mirror */
	const char *mount_point; /* absolute, as the user named it */
	bool foreground;
	bool list_all;   /* list every format of a path, not only the text */
	bool no_events;  /* tell no watcher */
	int max_watches; /* negative for the default */
} MountConfig;

typedef enum {
	MOUNT_FAILED,
	MOUNT_READY,   /* a daemon now serves it */
	MOUNT_ALREADY, /* one did so before, with the same options */
	MOUNT_ENDED,   /* this process was the daemon, and its work is over */
} MountResult;

/*
 * Mounts. Unless in the foreground, it forks and returns in both processes; `config` must last
 * until then. Sets `error` if it returns MOUNT_FAILED. No other thread may be running.
 */
MountResult mount_run(const MountConfig *config, GError **error);

/*
 * Unmounts what is at the absolute `mount_point`, alive, stopped or dead, and removes ctxfs's link.
 * It never ends the mount of another repository. Fails if nothing of ctxfs's is there.
 */
bool mount_remove(const char *mount_point, GError **error);
