/* The FUSE daemon. docs/mount.md says what it promises to readers and to watchers. */
#pragma once

#include "ctxfs/engine/options.h"

typedef struct {
	const LaunchOptions *launch;
	const char *repository;  /* the real path of the folder to mirror */
	const char *mount_point; /* absolute, as the user named it */
	bool foreground;
	bool list_all;
	bool no_events;
	int max_watches; /* negative for the default */
} MountConfig;

typedef enum {
	MOUNT_FAILED,
	MOUNT_READY,   /* a daemon now serves it */
	MOUNT_ALREADY, /* one did so before, with the same options */
	MOUNT_ENDED,   /* this process was the daemon, and its work is over */
} MountResult;

/* Mounts. Unless in the foreground, it forks and returns in both processes. */
MountResult mount_run(const MountConfig *config, GError **error);

/* Unmounts what is at `mount_point`, alive or dead, and removes ctxfs's link. */
bool mount_remove(const char *mount_point, GError **error);
