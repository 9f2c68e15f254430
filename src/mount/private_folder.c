#include "private_folder.h"

#include "ctxfs/base/error.h"
#include "ctxfs/base/path.h"
#include "real_path.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define PARENT_NAME "ctxfs" /* in the runtime or cache folder */
#define PLACE_PATTERN "-[0-9a-f]{12}$"
#define FOLDER_PATTERN "^/.*/" PARENT_NAME "/[^/]*" PLACE_PATTERN
#define IDENTITY_PATTERN "\\.[0-9a-f]{12}" PLACE_PATTERN

static bool matches(const char *pattern, const char *folder)
{
	return g_regex_match_simple(pattern, folder, G_REGEX_RAW | G_REGEX_DOTALL, 0);
}

static char *make_mark(char separator, const char *text)
{
	g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
	return g_strdup_printf("%c%.12s", separator, hash);
}

/* The time of birth is part of it, since a new folder often gets the number of a removed one. */
static char *identity_mark(const char *folder)
{
	struct statx status = { 0 }; /* stays zero, and like no folder's, if there is none */
	statx(AT_FDCWD, folder, AT_STATX_DONT_SYNC, STATX_INO | STATX_BTIME, &status);
	g_autofree char *text =
		g_strdup_printf("%u:%u %llu %lld.%u", status.stx_dev_major, status.stx_dev_minor,
				(unsigned long long)status.stx_ino,
				(long long)status.stx_btime.tv_sec, status.stx_btime.tv_nsec);
	return make_mark('.', text);
}

static bool is_private_mount(const MountRecord *mount)
{
	return strcmp(mount->type, CTXFS_MOUNT_TYPE) == 0 && matches(FOLDER_PATTERN, mount->folder);
}

static bool was_made_for_link(const MountRecord *mount, const char *link)
{
	g_autofree char *mark = make_mark('-', link);
	return g_str_has_suffix(mount->folder, mark);
}

/* Whether `folder` is the very folder that was mounted, under whatever name. */
static bool was_made_for_folder(const MountRecord *mount, const char *folder)
{
	g_autofree char *mark = identity_mark(folder);
	return strstr(path_name(mount->folder), mark) != NULL;
}

char *private_folder_read_link(const char *link)
{
	g_autofree char *target = g_file_read_link(link, NULL);
	return target && matches(FOLDER_PATTERN, target) ? g_steal_pointer(&target) : NULL;
}

char *private_folder_find(const char *link)
{
	g_autoptr(GPtrArray) table = mount_table_read();
	for (guint i = 0; i < table->len; i++) {
		const MountRecord *mount = table->pdata[i];
		if (is_private_mount(mount) && was_made_for_link(mount, link))
			return g_strdup(mount->folder);
	}
	return NULL;
}

static bool leads_to(const char *link, const MountRecord *mount)
{
	g_autofree char *target = g_file_read_link(link, NULL);
	return g_strcmp0(target, mount->folder) == 0;
}

/* Whether the repository is still at the path that it was mounted from. */
static bool repository_has_stayed(const MountRecord *mount)
{
	if (!matches(IDENTITY_PATTERN, mount->folder)) /* a mount of version 0.1 has no identity */
		return g_file_test(mount->source, G_FILE_TEST_IS_DIR);
	return was_made_for_folder(mount, mount->source);
}

static bool repository_is_above(const MountRecord *mount, const GPtrArray *folders)
{
	for (guint i = 0; i < folders->len; i++)
		if (was_made_for_folder(mount, folders->pdata[i]))
			return true;
	return false;
}

/*
 * Whether whatever is at the mounted path now has a link to `mount`, at the place that corresponds
 * to `link`. It may be a repository that was restored from a copy.
 */
static bool is_linked_at_source(const MountRecord *mount, const char *link,
				const GPtrArray *folders_above)
{
	g_autofree char *work_tree = real_path_of_work_tree(mount->source);
	for (guint i = 0; i < folders_above->len; i++) {
		g_autofree char *twin =
			path_join(work_tree, path_below(folders_above->pdata[i], link));
		if (was_made_for_link(mount, twin) && leads_to(twin, mount))
			return true;
	}
	return false;
}

bool private_folder_is_abandoned(const MountRecord *mount, const char *link)
{
	if (!is_private_mount(mount))
		return false;
	if (was_made_for_link(mount, link))
		return !leads_to(link, mount) && !repository_has_stayed(mount);

	g_autofree char *parent = g_path_get_dirname(link);
	g_autoptr(GPtrArray) above = path_chain(parent);
	bool is_linked_here = leads_to(link, mount);
	if (!is_linked_here && !repository_is_above(mount, above))
		return false;
	if (is_linked_at_source(mount, link, above))
		return false;
	if (!repository_has_stayed(mount))
		return true;

	/* Either `link` is in a copy, or only the link has moved, within its own repository. */
	g_autofree char *ours = real_path_of_work_tree(parent);
	g_autofree char *theirs = real_path_of_work_tree(mount->source);
	return is_linked_here && strcmp(ours, theirs) == 0;
}

static bool is_usable(const char *folder)
{
	struct stat status;
	return stat(folder, &status) == 0 && S_ISDIR(status.st_mode) &&
	       status.st_uid == geteuid() && access(folder, R_OK | W_OK | X_OK) == 0;
}

char *private_folder_choose(const char *link, const char *repository, const char *work_tree,
			    GError **error)
{
	g_autofree char *home_cache = g_build_filename(g_get_home_dir(), ".cache", NULL);
	const struct {
		const char *folder;
		bool may_create; /* a runtime folder is the system's to make */
	} bases[] = {
		{ g_getenv("XDG_RUNTIME_DIR"), false },
		{ g_getenv("XDG_CACHE_HOME"), true },
		{ home_cache, true },
	};
	for (size_t i = 0; i < G_N_ELEMENTS(bases); i++) {
		if (!bases[i].folder || !g_path_is_absolute(bases[i].folder))
			continue;
		g_autofree char *spelled = path_resolve(bases[i].folder, PARENT_NAME);
		g_autofree char *parent = real_path_of(spelled);
		if (path_below(work_tree, parent)) {
			error_set(error, "the runtime folder is inside the repository; set "
					 "XDG_RUNTIME_DIR, or name a mount point outside");
			return NULL;
		}
		if ((!bases[i].may_create && !is_usable(bases[i].folder)) ||
		    g_mkdir_with_parents(parent, 0700) < 0 || !is_usable(parent))
			continue;
		g_autofree char *identity = identity_mark(repository);
		g_autofree char *place = make_mark('-', link);
		return g_strdup_printf("%s/%.64s%s%s", parent, path_name(work_tree), identity,
				       place);
	}
	error_set(error,
		  "cannot use the runtime folder or '%s'; set XDG_RUNTIME_DIR to a folder of your "
		  "own, or name a mount point outside the repository",
		  home_cache);
	return NULL;
}
