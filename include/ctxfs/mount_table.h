/* The kernel's table of mounts. Asking it touches no file system, so it cannot hang on one. */
#pragma once

#include <glib.h>
#include <sys/types.h>

#define CTXFS_MOUNT_TYPE "fuse.ctxfs"

typedef struct {
	dev_t device;
	char *folder;
	char *type;
	char *source; /* for a ctxfs mount, its repository */
} MountRecord;

/* Every mount that this process can see, as MountRecord, the oldest first. */
GPtrArray *mount_table_read(void);
