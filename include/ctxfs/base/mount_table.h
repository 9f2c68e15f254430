/* The kernel's table of mounts. Asking it touches no file system, so it cannot hang on one. */
#pragma once

#include <glib.h>
#include <sys/types.h>

#define MOUNT_TABLE "/proc/self/mountinfo" /* poll() gives POLLPRI when it changes */
#define CTXFS_MOUNT_TYPE "fuse.ctxfs"

/* One line of the table. */
typedef struct {
	dev_t device;
	char *folder;
	char *type;
	char *source; /* for a ctxfs mount, its repository */
	char *line;   /* the whole line */
} MountRecord;

/*
 * Every mount that this process can see, as MountRecord, the oldest first. Empty if the table
 * cannot be read. The caller owns the array.
 */
GPtrArray *mount_table_read(void);

/* The topmost mount of `table` at the real path `folder`, or NULL. */
const MountRecord *mount_table_find(const GPtrArray *table, const char *folder);
