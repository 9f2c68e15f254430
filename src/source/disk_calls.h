/*
 * How the back end over the disk asks the operating system. The build takes disk_calls_linux.c,
 * which knows mounts and network file systems, or else disk_calls_posix.c.
 */
#pragma once

#include "backend.h"

/*
 * As open(), but it does not follow a link at the end of `path`. On Linux it follows none at all,
 * so that a folder swapped for a link cannot lead into a mount.
 */
int disk_open(const char *path, int flags);

/*
 * What is at `path`. `parent` is the probe of the folder above it, or NULL for "/". `live` says
 * that the source watches: it may then be a daemon's, which must never enter its own mount.
 */
Probe disk_probe_path(const char *path, const Probe *parent, bool live);

/* Sets `stamp` to the present one of `fd`, which is open on `file`. On failure errno is set. */
bool disk_stamp_open_file(int fd, const Probe *file, Stamp *stamp);
