/* Where a mount goes: its folder and, for a mount point inside the repository, the link to that. */
#pragma once

#include "ctxfs/base/mount_table.h"
#include "ctxfs/mount/mount.h"

typedef struct {
	char *folder; /* a real path, outside the repository */
	char *link;   /* NULL if the folder is the mount point itself */
	int lock;     /* keeps two processes from mounting or cleaning it at once; or -1 */
} Site;

/* Works out the site for `config`, and makes its parent folder. */
Site *site_choose(const MountConfig *config, GError **error);

/* The site that `mount_point` is, or is or was ctxfs's link to. */
Site *site_at(const char *mount_point);

void site_free(Site *site);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Site, site_free)

void site_lock(Site *site);
void site_unlock(Site *site);

/* The topmost ctxfs mount at the site, which is in `table`; or NULL. */
const MountRecord *site_find_mount(const Site *site, const GPtrArray *table);

bool site_is_mounted(const Site *site);

/* Unmounts without waiting for open files. */
bool site_unmount(const Site *site, GError **error);

/* Unmounts a mount whose daemon has died. */
void site_clear_dead_mount(const Site *site);

/* Checks that the mount point is free, and makes the folder. */
bool site_prepare(const Site *site, GError **error);

/* Makes the link, if the site has one, and has git ignore it. */
bool site_link(const Site *site, GError **error);

/* Unless a daemon is serving the site, removes all that ctxfs has put there. Takes the lock. */
void site_clean(Site *site);

/* git_exclude.c. Adds `path` to the info/exclude of the repository that it is in, once. */
bool git_exclude(const char *path, GError **error);
