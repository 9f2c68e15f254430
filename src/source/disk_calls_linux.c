#include "disk_calls.h"

#include "ctxfs/base/mount_table.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/openat2.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/sysmacros.h>
#include <unistd.h>

int disk_open(const char *path, int flags)
{
	struct open_how how = { .flags = flags | O_NOFOLLOW | O_CLOEXEC,
				.resolve = RESOLVE_NO_SYMLINKS };
	int fd = (int)syscall(SYS_openat2, AT_FDCWD, path, &how, sizeof(how));
	if (fd < 0 && (errno == ENOSYS || errno == EPERM)) /* Valgrind; older containers */
		return open(path, (int)how.flags);
	return fd;
}

static Stamp stamp_of(const struct statx *status)
{
	return (Stamp){
		.device = makedev(status->stx_dev_major, status->stx_dev_minor),
		.inode = status->stx_ino,
		.size = status->stx_size,
		.mode = status->stx_mode,
		.mtime_ns = stamp_time_ns(status->stx_mtime.tv_sec, status->stx_mtime.tv_nsec),
		.ctime_ns = stamp_time_ns(status->stx_ctime.tv_sec, status->stx_ctime.tv_nsec),
	};
}

/* Whether files of this type of file system can change without this kernel's knowledge. */
static bool is_eventless(const char *type)
{
	static const char *const prefixes[] = {
		"9p",        "afs",    "beegfs", "ceph",   "cifs",     "drvfs",
		"fakeowner", "fuse",   "gfs",    "gpfs",   "lustre",   "nfs",
		"ocfs",      "prl_fs", "smb",    "vboxsf", "virtiofs",
	};
	for (size_t i = 0; i < G_N_ELEMENTS(prefixes); i++)
		if (g_str_has_prefix(type, prefixes[i]))
			return true;
	return false;
}

/* Returns false if the mount table cannot be read. */
static bool identify_mount(Probe *probe, dev_t device)
{
	g_autoptr(GPtrArray) mounts = mount_table_read();
	for (guint i = 0; i < mounts->len; i++) {
		const MountRecord *mount = mounts->pdata[i];
		if (mount->device != device)
			continue;
		probe->eventless = is_eventless(mount->type);
		if (strcmp(mount->type, CTXFS_MOUNT_TYPE) == 0)
			probe->type = SOURCE_MOUNT;
	}
	return mounts->len > 0;
}

static bool stat_afresh(int fd, bool eventless, struct statx *status)
{
	int sync = eventless ? AT_STATX_FORCE_SYNC : AT_STATX_SYNC_AS_STAT;
	return statx(fd, "", AT_EMPTY_PATH | sync, STATX_BASIC_STATS, status) == 0;
}

static Probe probe_open_file(int fd, const Probe *parent, bool live)
{
	/* Asks for nothing, and not afresh: a FUSE daemon, perhaps this one, must not be called. */
	struct statx status;
	if (statx(fd, "", AT_EMPTY_PATH | AT_STATX_DONT_SYNC, 0, &status) < 0)
		return probe_of_error(errno);

	Probe probe = { .eventless = parent && parent->eventless };
	dev_t device = makedev(status.stx_dev_major, status.stx_dev_minor);
	bool may_be_root =
		!S_ISREG(status.stx_mode) || status.stx_attributes & STATX_ATTR_MOUNT_ROOT;
	bool is_new_device = parent ? may_be_root && device != parent->stamp.device : live;
	if (is_new_device && !identify_mount(&probe, device) && live &&
	    access(MOUNT_TABLE, F_OK) == 0)
		return probe_of_error(EAGAIN); /* it may be this daemon's own mount */
	if (probe.type == SOURCE_MOUNT)
		return probe;

	if (!stat_afresh(fd, probe.eventless, &status))
		return probe_of_error(errno);
	probe.type = source_type_of_mode(status.stx_mode);
	probe.stamp = stamp_of(&status);
	if (probe.type != SOURCE_LINK)
		return probe;

	char target[PATH_MAX];
	ssize_t length = readlinkat(fd, "", target, sizeof(target));
	if (length < 0)
		return probe_of_error(errno);
	probe.target = g_strndup(target, length);
	return probe;
}

/*
 * Settles the usual cases in one call, and returns false for the others. It is not for a daemon,
 * which must never enter its own mount.
 */
static bool probe_quickly(const Probe *parent, const char *path, Probe *probe)
{
	struct statx status;
	if (statx(AT_FDCWD, path, AT_SYMLINK_NOFOLLOW | AT_STATX_DONT_SYNC, 0, &status) < 0) {
		*probe = probe_of_error(errno);
		return true;
	}
	*probe =
		(Probe){ .type = source_type_of_mode(status.stx_mode), .stamp = stamp_of(&status) };
	return probe->type != SOURCE_LINK && parent && !parent->eventless &&
	       probe->stamp.device == parent->stamp.device;
}

Probe disk_probe_path(const char *path, const Probe *parent, bool live)
{
	Probe probe;
	if (!live && probe_quickly(parent, path, &probe))
		return probe;
	int fd = disk_open(path, O_PATH);
	if (fd < 0)
		return probe_of_error(errno);
	probe = probe_open_file(fd, parent, live);
	close(fd);
	return probe;
}

bool disk_stamp_open_file(int fd, const Probe *file, Stamp *stamp)
{
	struct statx status;
	if (!stat_afresh(fd, file->eventless, &status))
		return false;
	*stamp = stamp_of(&status);
	return true;
}
