/*
 * Where a mount goes: its folder and, for a mount point inside the repository, the link to that.
 * Functions that take an `error` set it when they return false or NULL.
 */
#pragma once

#include "ctxfs/mount/mount.h"

#include <sys/types.h>

typedef struct {
	char *folder; /* a real path, outside the repository */
	char *link;   /* NULL if the folder is the mount point itself */
	int lock;     /* keeps two processes from mounting or cleaning it at once; or -1 */
	dev_t device; /* of this process's own mount, or 0 */
} Mountpoint;

/*
 * Works out where `config` is to be mounted, makes the folder above that and takes the lock. It
 * first ends the mounts that the repository has left behind by moving. The caller frees the result.
 */
Mountpoint *mountpoint_claim(const MountConfig *config, GError **error);

/* Releases the lock and frees `point`. What is on disk stays. */
void mountpoint_free(Mountpoint *point);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Mountpoint, mountpoint_free)

/* Releases this process's share of the lock, if it has one. A forked child keeps its own. */
void mountpoint_unlock(Mountpoint *point);

/* The repository of the topmost mount at `point`, which the caller frees; NULL unless it is ctxfs.
 */
char *mountpoint_repository(const Mountpoint *point);

/* Unmounts without waiting for open files or for the daemon, which ends when it is no longer used.
 */
bool mountpoint_unmount(const Mountpoint *point, GError **error);

/* Checks that nothing of the user's is in the way, and makes the folder. */
bool mountpoint_prepare(const Mountpoint *point, GError **error);

/* Makes the link, if `point` has one, and has git ignore it. */
bool mountpoint_link(const Mountpoint *point, GError **error);

/* Unless a living daemon has `point`, removes all that ctxfs has put there. Ends unlocked. */
void mountpoint_clean(Mountpoint *point);

/*
 * Ends the mount at the absolute `path`, and removes ctxfs's link. A link that was copied from
 * another repository is only removed. Fails if there is neither a mount nor such a link.
 */
bool mountpoint_remove(const char *path, GError **error);
