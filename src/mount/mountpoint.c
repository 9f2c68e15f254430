#include "mountpoint.h"

#include "ctxfs/base/error.h"
#include "ctxfs/base/path.h"
#include "ctxfs/source/git_layout.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <unistd.h>

#define PRIVATE_FOLDER "ctxfs" /* in the user's runtime folder */
#define LOCK_PATIENCE_MS 5000

/* The real path of `path`'s folder, as far as it exists, and then its name. */
static char *real_but_last(const char *path)
{
	g_autofree char *above = g_path_get_dirname(path);
	g_autofree char *real = realpath(above, NULL);
	if (!real)
		real = real_but_last(above);
	return path_resolve(real, path_name(path));
}

static char *real_or_to_be(const char *path)
{
	char *real = realpath(path, NULL);
	return real ? real : real_but_last(path);
}

/* The target of `link` if that has the form of a private folder, else NULL. */
static char *read_own_link(const char *link)
{
	g_autofree char *target = g_file_read_link(link, NULL);
	bool is_own = target && g_regex_match_simple("^/.*/" PRIVATE_FOLDER "/[^/]*-[0-9a-f]{12}$",
						     target, G_REGEX_RAW | G_REGEX_DOTALL, 0);
	return is_own ? g_steal_pointer(&target) : NULL;
}

/* How the name of the private folder of `link` ends. */
static char *mark_of(const char *link)
{
	g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, link, -1);
	return g_strdup_printf("-%.12s", hash);
}

/* Where `link` is mounted, or NULL. The link may be gone, and the runtime folder another. */
static char *find_private_folder(const char *link)
{
	g_autofree char *mark = mark_of(link);
	g_autoptr(GPtrArray) table = mount_table_read();
	for (guint i = 0; i < table->len; i++) {
		const MountRecord *mount = table->pdata[i];
		if (strcmp(mount->type, CTXFS_MOUNT_TYPE) == 0 &&
		    g_str_has_suffix(mount->folder, mark))
			return g_strdup(mount->folder);
	}
	return NULL;
}

static char *private_folder_for(const char *link, const char *repository)
{
	char *mounted = find_private_folder(link);
	if (mounted)
		return mounted;
	g_autofree char *mark = mark_of(link);
	g_autofree char *runtime = path_resolve("/", g_get_user_runtime_dir());
	g_autofree char *real = real_or_to_be(runtime);
	g_autofree char *name = g_strdup_printf("%.64s%s", path_name(repository), mark);
	return g_build_filename(real, PRIVATE_FOLDER, name, NULL);
}

static Site *site_new(char *folder, char *link)
{
	Site *site = g_new(Site, 1);
	*site = (Site){ folder, link, -1 };
	return site;
}

static char *work_tree_of(const char *folder)
{
	g_autoptr(Source) source = source_new();
	g_auto(GitLayout) git = git_layout_find(source, folder);
	return g_strdup(git.work_tree);
}

static bool make_folder(const char *folder, int mode, GError **error)
{
	return g_mkdir_with_parents(folder, mode) == 0 ||
	       error_set(error, "cannot create '%s': %s; name another mount point", folder,
			 g_strerror(errno));
}

Site *site_choose(const MountConfig *config, GError **error)
{
	g_autofree char *work_tree = work_tree_of(config->repository);
	g_autofree char *point = real_but_last(config->mount_point);
	if (!path_below(work_tree, point)) {
		g_free(point);
		point = real_or_to_be(config->mount_point);
	}
	if (path_below(point, config->repository)) {
		error_set(error,
			  "'%s' would hide the repository; name a mount point inside or beside it",
			  point);
		return NULL;
	}

	bool is_inside = path_below(work_tree, point);
	g_autoptr(Site) site =
		is_inside ? site_new(private_folder_for(point, work_tree), g_strdup(point))
			  : site_new(g_strdup(point), NULL);
	if (path_below(work_tree, site->folder)) {
		error_set(error, "the runtime folder is inside the repository; set "
				 "XDG_RUNTIME_DIR, or name a mount point outside");
		return NULL;
	}
	g_autofree char *above = g_path_get_dirname(site->folder);
	return make_folder(above, is_inside ? 0700 : 0777, error) ? g_steal_pointer(&site) : NULL;
}

Site *site_at(const char *mount_point)
{
	g_autofree char *point = real_but_last(mount_point);
	char *target = find_private_folder(point);
	if (!target) /* the link has outlived its mount, or has moved with the repository */
		target = read_own_link(point);
	return target ? site_new(target, g_steal_pointer(&point))
		      : site_new(real_or_to_be(point), NULL);
}

void site_free(Site *site)
{
	site_unlock(site);
	g_free(site->folder);
	g_free(site->link);
	g_free(site);
}

/* The folder above may be one that anyone can lock, such as /tmp, so patience has an end. */
void site_lock(Site *site)
{
	g_autofree char *above = g_path_get_dirname(site->folder);
	site->lock = open(above, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	for (int waited_ms = 0; waited_ms < LOCK_PATIENCE_MS; waited_ms++) {
		if (flock(site->lock, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK)
			return;
		g_usleep(G_TIME_SPAN_MILLISECOND);
	}
}

void site_unlock(Site *site)
{
	if (site->lock >= 0)
		close(site->lock);
	site->lock = -1;
}

const MountRecord *site_find_mount(const Site *site, const GPtrArray *table)
{
	const MountRecord *mount = mount_table_find(table, site->folder);
	return mount && strcmp(mount->type, CTXFS_MOUNT_TYPE) == 0 ? mount : NULL;
}

bool site_is_mounted(const Site *site)
{
	g_autoptr(GPtrArray) table = mount_table_read();
	return site_find_mount(site, table) != NULL;
}

bool site_unmount(const Site *site, GError **error)
{
	if (umount2(site->folder, MNT_DETACH | UMOUNT_NOFOLLOW) == 0)
		return true;
	const char *command[] = { "fusermount3", "-uz", "--", site->folder, NULL };
	g_autofree char *message = NULL;
	int status = 0;
	if (!g_spawn_sync(NULL, (char **)command, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL,
			  &message, &status, error))
		return false;
	return status == 0 || error_set(error, "%s", g_strchomp(message));
}

void site_clear_dead_mount(const Site *site)
{
	struct statfs status; /* stat() may still be answered from the cache */
	if (site_is_mounted(site) && statfs(site->folder, &status) < 0 &&
	    (errno == ENOTCONN || errno == ECONNABORTED))
		site_unmount(site, NULL);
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

bool site_prepare(const Site *site, GError **error)
{
	g_autofree char *stale_link = site->link ? read_own_link(site->link) : NULL;
	if (site->link && !stale_link && !check_is_free(site->link, error))
		return false;
	return check_is_free(site->folder, error) &&
	       make_folder(site->folder, site->link ? 0700 : 0777, error);
}

bool site_link(const Site *site, GError **error)
{
	if (!site->link)
		return true;
	g_autofree char *above = g_path_get_dirname(site->link);
	g_autofree char *target = read_own_link(site->link);
	if (g_strcmp0(target, site->folder) == 0)
		return true;
	if (!make_folder(above, 0777, error) || !git_exclude(site->link, error))
		return false;
	if (target)
		unlink(site->link);
	else
		rmdir(site->link);
	return symlink(site->folder, site->link) == 0 ||
	       error_set(error, "cannot create '%s': %s; name a mount point outside the repository",
			 site->link, g_strerror(errno));
}

void site_clean(Site *site)
{
	if (site->lock < 0)
		site_lock(site);
	site_clear_dead_mount(site);
	if (site->link && !site_is_mounted(site)) {
		g_autofree char *target = read_own_link(site->link);
		if (g_strcmp0(target, site->folder) == 0)
			unlink(site->link);
		rmdir(site->folder);
	}
	site_unlock(site);
}
