/* Asks whether the daemon of a mount is alive, without the risk of waiting for it for ever. */
#pragma once

#include "ctxfs/mount/mount.h"

typedef enum {
	PROBE_SILENT, /* no answer in time: the daemon is stopped, or very busy */
	PROBE_DEAD,
	PROBE_ALIVE,
	PROBE_OTHER_OPTIONS, /* alive, but not with the options that were asked about */
} ProbeResult;

/*
 * Asks the ctxfs mount at `folder`, and waits a few seconds at most. If `config` is not NULL, its
 * options are compared with the daemon's. It forks, so no other thread may be running.
 */
ProbeResult probe_mount(const char *folder, const MountConfig *config);
