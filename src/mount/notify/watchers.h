/*
 * Finds out which files are being watched, so that their changes can be announced first. Processes
 * in other namespaces cannot be seen, so this can order the announcements but must not filter them.
 */
#pragma once

#include <glib.h>
#include <stdint.h>
#include <sys/types.h>

/*
 * Sets `serials`, an array of uint64_t, to the inode numbers on `device` that another process is
 * seen to watch. It reads all of /proc, so call it without the lock.
 */
void watchers_find(dev_t device, GArray *serials);
