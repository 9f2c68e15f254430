#include "disk.h"

#include "ctxfs/base/mount_table.h"
#include "ctxfs/base/path.h"
#include "work_tree.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/openat2.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#define NS_PER_SECOND INT64_C(1000000000)
#define NS_PER_US 1000
#define SAVE_PATIENCE_US (100 * G_TIME_SPAN_MILLISECOND)
#define SAVE_RETRY_US 200

typedef struct {
	Backend backend;
	bool live;
	int64_t patience_us; /* what is left until the next refresh, for all files together */
} Disk;

int disk_open(const char *path, int flags)
{
	struct open_how how = { .flags = flags | O_NOFOLLOW | O_CLOEXEC,
				.resolve = RESOLVE_NO_SYMLINKS };
	int fd = (int)syscall(SYS_openat2, AT_FDCWD, path, &how, sizeof(how));
	if (fd < 0 && (errno == ENOSYS || errno == EPERM)) /* Valgrind; older containers */
		return open(path, (int)how.flags);
	return fd;
}

static SourceType type_of_mode(mode_t mode)
{
	if (S_ISREG(mode))
		return SOURCE_FILE;
	if (S_ISDIR(mode))
		return SOURCE_FOLDER;
	return S_ISLNK(mode) ? SOURCE_LINK : SOURCE_SPECIAL;
}

/* The result wraps around for a file dated after 2262. */
static int64_t nanoseconds_of(struct statx_timestamp time)
{
	return (int64_t)((uint64_t)time.tv_sec * NS_PER_SECOND + time.tv_nsec);
}

static Stamp stamp_of(const struct statx *status)
{
	return (Stamp){
		.device = makedev(status->stx_dev_major, status->stx_dev_minor),
		.inode = status->stx_ino,
		.size = status->stx_size,
		.mode = status->stx_mode,
		.mtime_ns = nanoseconds_of(status->stx_mtime),
		.ctime_ns = nanoseconds_of(status->stx_ctime),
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

static Probe failed_probe(int error)
{
	bool absent = error == ENOENT || error == ENOTDIR;
	return (Probe){ .type = absent ? SOURCE_ABSENT : SOURCE_UNREADABLE, .error = error };
}

static Probe probe_open_file(const Disk *disk, const Probe *parent, int fd)
{
	/* Asks for nothing, and not afresh: a FUSE daemon, perhaps this one, must not be called. */
	struct statx status;
	if (statx(fd, "", AT_EMPTY_PATH | AT_STATX_DONT_SYNC, 0, &status) < 0)
		return failed_probe(errno);

	Probe probe = { .eventless = parent && parent->eventless };
	dev_t device = makedev(status.stx_dev_major, status.stx_dev_minor);
	bool may_be_root =
		!S_ISREG(status.stx_mode) || status.stx_attributes & STATX_ATTR_MOUNT_ROOT;
	bool is_new_device = parent ? may_be_root && device != parent->stamp.device : disk->live;
	if (is_new_device && !identify_mount(&probe, device) && disk->live &&
	    access(MOUNT_TABLE, F_OK) == 0)
		return failed_probe(EAGAIN); /* it may be this daemon's own mount */
	if (probe.type == SOURCE_MOUNT)
		return probe;

	if (!stat_afresh(fd, probe.eventless, &status))
		return failed_probe(errno);
	probe.type = type_of_mode(status.stx_mode);
	probe.stamp = stamp_of(&status);
	if (probe.type != SOURCE_LINK)
		return probe;

	char target[PATH_MAX];
	ssize_t length = readlinkat(fd, "", target, sizeof(target));
	if (length < 0)
		return failed_probe(errno);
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
		*probe = failed_probe(errno);
		return true;
	}
	*probe = (Probe){ .type = type_of_mode(status.stx_mode), .stamp = stamp_of(&status) };
	return probe->type != SOURCE_LINK && parent && !parent->eventless &&
	       probe->stamp.device == parent->stamp.device;
}

static Probe probe_path(const Disk *disk, const Probe *parent, const char *path)
{
	Probe probe;
	if (!disk->live && probe_quickly(parent, path, &probe))
		return probe;
	int fd = disk_open(path, O_PATH);
	if (fd < 0)
		return failed_probe(errno);
	probe = probe_open_file(disk, parent, fd);
	close(fd);
	return probe;
}

static Probe disk_probe(Backend *backend, const char *path, const Probe *parent)
{
	Probe probe = probe_path((Disk *)backend, parent, path);
	/* NFS and FUSE give these errors once for a cached name whose file has been replaced. */
	bool was_replaced = probe.error == ESTALE || probe.error == EIO;
	return was_replaced ? probe_path((Disk *)backend, parent, path) : probe;
}

static GBytes *refuse(int code, GError **error)
{
	g_set_error_literal(error, G_FILE_ERROR, g_file_error_from_errno(code), g_strerror(code));
	return NULL;
}

/* Reads what `fd`, which is open on `file`, holds now; `stamp` is as it was just before. */
static GBytes *read_open_file(int fd, const Probe *file, size_t max_bytes, Stamp *stamp,
			      GError **error)
{
	struct statx status;
	if (!stat_afresh(fd, file->eventless, &status))
		return refuse(errno, error);
	if (!S_ISREG(status.stx_mode))
		return refuse(EINVAL, error);
	*stamp = stamp_of(&status);
	size_t size = stamp->size;
	if (size > max_bytes)
		return backend_refuse_size(max_bytes, error);

	g_autofree char *data = g_malloc(size + 1);
	size_t length = 0;
	for (ssize_t got = 1; got > 0 && length < size; length += got) {
		got = pread(fd, data + length, size - length, (off_t)length);
		if (got < 0)
			return refuse(errno, error);
	}
	return g_bytes_new_take(g_steal_pointer(&data), length);
}

/* Whether `bytes`, just read from `fd`, are all of the version `stamp`, which is then renewed. */
static bool is_whole(int fd, const Probe *file, GBytes *bytes, Stamp *stamp)
{
	struct statx status;
	if (!stat_afresh(fd, file->eventless, &status))
		return false;
	Stamp before = *stamp;
	*stamp = stamp_of(&status);
	if (before.inode != stamp->inode || before.size != stamp->size ||
	    before.mtime_ns != stamp->mtime_ns || g_bytes_get_size(bytes) != stamp->size)
		return false;
	/* A save in place empties the file before any event says that it has begun. */
	int64_t age_us = g_get_real_time() - stamp->ctime_ns / NS_PER_US;
	return stamp->size > 0 || ABS(age_us) > SAVE_PATIENCE_US;
}

static bool wait_a_moment(Disk *disk)
{
	if (disk->patience_us <= 0)
		return false;
	int64_t began = g_get_monotonic_time();
	g_usleep(SAVE_RETRY_US);
	disk->patience_us -= g_get_monotonic_time() - began;
	return true;
}

static GBytes *disk_read(Backend *backend, const char *path, const Probe *file, size_t max_bytes,
			 GError **error)
{
	Disk *disk = (Disk *)backend;
	/*
	 * Many FUSE daemons describe an open file by its path, where another may be by now. So on
	 * those, only a stamp from before the opening vouches for the bytes.
	 */
	Stamp by_path = file->stamp;
	for (;;) {
		int fd = disk_open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY);
		if (fd < 0)
			return refuse(errno, error);
		Stamp stamp;
		GBytes *bytes = read_open_file(fd, file, max_bytes, &stamp, error);
		bool is_done = !bytes || !disk->live ||
			       is_whole(fd, file, bytes, file->eventless ? &by_path : &stamp);
		close(fd);
		if (is_done || !wait_a_moment(disk))
			return bytes;
		g_bytes_unref(bytes);
	}
}

static SourceType type_of_entry(Backend *backend, const char *path, const Probe *folder,
				const struct dirent *entry)
{
	if (entry->d_type != DT_UNKNOWN)
		return type_of_mode(DTTOIF(entry->d_type));
	g_autofree char *child = path_join(path, entry->d_name);
	g_auto(Probe) probe = disk_probe(backend, child, folder);
	return probe.type;
}

static void disk_list(Backend *backend, const char *path, const Probe *folder, Listing *listing)
{
	int fd = disk_open(path, O_RDONLY | O_DIRECTORY);
	DIR *stream = fd < 0 ? NULL : fdopendir(fd);
	if (!stream) {
		listing->error = errno;
		if (fd >= 0)
			close(fd);
		return;
	}
	for (const struct dirent *entry; (errno = 0, entry = readdir(stream));)
		if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
			listing_add(listing, entry->d_name,
				    type_of_entry(backend, path, folder, entry));
	listing->error = errno;
	closedir(stream);
}

/* From now on the disk is live: a read may wait a little for a save to end. */
static void disk_refresh(Backend *backend)
{
	Disk *disk = (Disk *)backend;
	disk->live = true;
	disk->patience_us = SAVE_PATIENCE_US;
}

static void disk_free(Backend *backend)
{
	g_free(backend);
}

Backend *disk_new(void)
{
	Disk *disk = g_new0(Disk, 1);
	disk->backend = (Backend){ disk_probe,           disk_read,    disk_list,
				   work_tree_list_files, disk_refresh, disk_free };
	return &disk->backend;
}
