#include "mountpoint.h"

#include "ctxfs/base/error.h"
#include "ctxfs/base/path.h"
#include "git_exclude.h"
#include "private_folder.h"
#include "probe.h"
#include "real_path.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <unistd.h>

#define LOCK_PATIENCE_MS 5000

static Mountpoint *mountpoint_new(const char *folder, const char *link)
{
	Mountpoint *point = g_new(Mountpoint, 1);
	*point = (Mountpoint){ .folder = g_strdup(folder), .link = g_strdup(link), .lock = -1 };
	return point;
}

void mountpoint_free(Mountpoint *point)
{
	mountpoint_unlock(point);
	g_free(point->folder);
	g_free(point->link);
	g_free(point);
}

/* The folder above may be one that anyone can lock, such as /tmp, so the wait has an end. */
static void take_lock(Mountpoint *point)
{
	if (point->lock >= 0)
		return;
	g_autofree char *above = g_path_get_dirname(point->folder);
	point->lock = open(above, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	for (int waited_ms = 0; waited_ms < LOCK_PATIENCE_MS; waited_ms++) {
		if (flock(point->lock, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK)
			return;
		g_usleep(G_TIME_SPAN_MILLISECOND);
	}
}

void mountpoint_unlock(Mountpoint *point)
{
	if (point->lock >= 0)
		close(point->lock);
	point->lock = -1;
}

static bool is_ctxfs(const MountRecord *mount)
{
	return mount && strcmp(mount->type, CTXFS_MOUNT_TYPE) == 0;
}

char *mountpoint_repository(const Mountpoint *point)
{
	g_autoptr(GPtrArray) table = mount_table_read();
	const MountRecord *mount = mount_table_find(table, point->folder);
	return is_ctxfs(mount) ? g_strdup(mount->source) : NULL;
}

static bool is_mounted(const Mountpoint *point)
{
	g_autofree char *repository = mountpoint_repository(point);
	return repository != NULL;
}

static bool unmount_folder(const char *folder, GError **error)
{
	if (umount2(folder, MNT_DETACH | UMOUNT_NOFOLLOW) == 0)
		return true;
	const char *command[] = { "fusermount3", "-uz", "--", folder, NULL };
	g_autofree char *message = NULL;
	int status = 0;
	if (!g_spawn_sync(NULL, (char **)command, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL,
			  &message, &status, error))
		return false;
	return status == 0 || error_set(error, "%s", g_strchomp(message));
}

bool mountpoint_unmount(const Mountpoint *point, GError **error)
{
	return unmount_folder(point->folder, error);
}

/* Returns whether it has ended any. One that cannot be ended is another user's, or has just gone.
 */
static bool end_abandoned_mounts(const char *link)
{
	bool has_ended = false;
	g_autoptr(GPtrArray) table = mount_table_read();
	for (guint i = 0; i < table->len; i++) {
		const MountRecord *mount = table->pdata[i];
		if (!private_folder_is_abandoned(mount, link))
			continue;
		g_autoptr(Mountpoint) point = mountpoint_new(mount->folder, link);
		take_lock(point);
		has_ended |= mountpoint_unmount(point, NULL);
		mountpoint_clean(point);
	}
	return has_ended;
}

static bool make_folder(const char *folder, int mode, GError **error)
{
	return g_mkdir_with_parents(folder, mode) == 0 ||
	       error_set(error, "cannot create '%s': %s; name another mount point", folder,
			 g_strerror(errno));
}

static Mountpoint *choose_inside(const char *link, const char *repository, const char *work_tree,
				 GError **error)
{
	end_abandoned_mounts(link);
	g_autofree char *folder = private_folder_find(link);
	if (!folder)
		folder = private_folder_choose(link, repository, work_tree, error);
	return folder ? mountpoint_new(folder, link) : NULL;
}

static Mountpoint *choose_outside(const char *folder, GError **error)
{
	g_autofree char *above = g_path_get_dirname(folder);
	return make_folder(above, 0777, error) ? mountpoint_new(folder, NULL) : NULL;
}

Mountpoint *mountpoint_claim(const MountConfig *config, GError **error)
{
	g_autofree char *work_tree = real_path_of_work_tree(config->repository);
	g_autofree char *path = real_path_of_link(config->mount_point);
	if (!path_below(work_tree, path)) {
		g_free(path);
		path = real_path_of(config->mount_point);
	}
	if (path_below(path, config->repository)) {
		error_set(error,
			  "'%s' would hide the repository; name a mount point inside or beside it",
			  path);
		return NULL;
	}
	Mountpoint *point = path_below(work_tree, path)
				    ? choose_inside(path, config->repository, work_tree, error)
				    : choose_outside(path, error);
	if (point)
		take_lock(point);
	return point;
}

static bool check_is_free(const char *path, GError **error)
{
	struct stat status;
	if (lstat(path, &status) < 0)
		return true;
	if (!S_ISDIR(status.st_mode))
		return error_set(
			error, "'%s' is in the way; remove it, or name another mount point", path);
	g_autoptr(GDir) folder = g_dir_open(path, 0, error);
	return folder &&
	       (!g_dir_read_name(folder) ||
		error_set(error,
			  "'%s' is not empty; name an empty or new folder as the mount point",
			  path));
}

bool mountpoint_prepare(const Mountpoint *point, GError **error)
{
	g_autofree char *stale_link = point->link ? private_folder_read_link(point->link) : NULL;
	if (point->link && !stale_link && !check_is_free(point->link, error))
		return false;
	return check_is_free(point->folder, error) &&
	       make_folder(point->folder, point->link ? 0700 : 0777, error);
}

bool mountpoint_link(const Mountpoint *point, GError **error)
{
	if (!point->link)
		return true;
	g_autofree char *above = g_path_get_dirname(point->link);
	g_autofree char *target = private_folder_read_link(point->link);
	if (g_strcmp0(target, point->folder) == 0)
		return true;
	if (!make_folder(above, 0777, error) || !git_exclude(point->link, error))
		return false;
	if (target)
		unlink(point->link);
	else
		rmdir(point->link);
	return symlink(point->folder, point->link) == 0 ||
	       error_set(error, "cannot create '%s': %s; name a mount point outside the repository",
			 point->link, g_strerror(errno));
}

/* Our own mount is also found by its device, since a folder above it may have been renamed. */
static void clear_dead_mounts(const Mountpoint *point)
{
	g_autoptr(GPtrArray) table = mount_table_read();
	for (guint i = 0; i < table->len; i++) {
		const MountRecord *mount = table->pdata[i];
		bool is_ours =
			mount->device == point->device || strcmp(mount->folder, point->folder) == 0;
		if (is_ours && is_ctxfs(mount) && probe_mount(mount->folder, NULL) == PROBE_DEAD)
			unmount_folder(mount->folder, NULL);
	}
}

void mountpoint_clean(Mountpoint *point)
{
	take_lock(point);
	clear_dead_mounts(point);
	if (point->link && !is_mounted(point)) {
		g_autofree char *target = private_folder_read_link(point->link);
		if (g_strcmp0(target, point->folder) == 0)
			unlink(point->link);
		rmdir(point->folder);
	}
	mountpoint_unlock(point);
}

static bool unmount_and_clean(Mountpoint *point, GError **error)
{
	take_lock(point);
	if (is_mounted(point) && !mountpoint_unmount(point, error))
		return false;
	mountpoint_clean(point);
	return true;
}

/* Removes a link that has outlived its mount, or that leads to another repository's. */
static bool remove_stray_link(const char *link, const char *target, GError **error)
{
	g_autoptr(Mountpoint) point = mountpoint_new(target, link);
	take_lock(point);
	if (!is_mounted(point))
		rmdir(target);
	return unlink(link) == 0 || errno == ENOENT ||
	       error_set(error, "cannot remove '%s': %s", link, g_strerror(errno));
}

bool mountpoint_remove(const char *path, GError **error)
{
	g_autofree char *link = real_path_of_link(path);
	bool has_ended = end_abandoned_mounts(link);
	g_autofree char *folder = private_folder_find(link);
	if (folder) {
		g_autoptr(Mountpoint) point = mountpoint_new(folder, link);
		if (!unmount_and_clean(point, error))
			return false;
	}
	g_autofree char *target = private_folder_read_link(link);
	if (target)
		return remove_stray_link(link, target, error);
	if (has_ended || folder)
		return true;

	g_autofree char *real = real_path_of(link);
	g_autoptr(Mountpoint) point = mountpoint_new(real, NULL);
	if (!is_mounted(point))
		return error_set(error, "no ctxfs is mounted at '%s'; name the mount point", path);
	return unmount_and_clean(point, error);
}
