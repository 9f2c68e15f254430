/* The back end over the real file system. Paths that reach it hold no links. */
#include "node.h"

#include "ctxfs/error.h"
#include "ctxfs/mount_table.h"
#include "ctxfs/path.h"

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
#define SAVE_PATIENCE_US (100 * G_TIME_SPAN_MILLISECOND)
#define SAVE_RETRY_US 200

typedef struct {
	Backend backend;
	bool live;
} Disk;

/* Refuses links, so that a folder swapped for one since the walk cannot lead into our own mount. */
static int open_exactly(const char *path, int flags)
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

static Stamp stamp_of(const struct statx *status)
{
	return (Stamp){
		.device = makedev(status->stx_dev_major, status->stx_dev_minor),
		.inode = status->stx_ino,
		.size = status->stx_size,
		.mode = status->stx_mode,
		.mtime_ns = status->stx_mtime.tv_sec * NS_PER_SECOND + status->stx_mtime.tv_nsec,
		.ctime_ns = status->stx_ctime.tv_sec * NS_PER_SECOND + status->stx_ctime.tv_nsec,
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

static void identify_mount(Probe *probe, dev_t device)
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
}

static Probe failed_probe(int error)
{
	bool absent = error == ENOENT || error == ENOTDIR || error == ESTALE;
	return (Probe){ .type = absent ? SOURCE_ABSENT : SOURCE_UNREADABLE, .error = error };
}

static Probe probe_open_file(const Disk *disk, const Node *parent, int fd)
{
	/* Asks for nothing, and not afresh: a FUSE daemon, perhaps this one, must not be called. */
	struct statx status;
	if (statx(fd, "", AT_EMPTY_PATH | AT_STATX_DONT_SYNC, 0, &status) < 0)
		return failed_probe(errno);

	Probe probe = { .eventless = parent && parent->eventless };
	dev_t device = makedev(status.stx_dev_major, status.stx_dev_minor);
	bool may_be_root =
		!S_ISREG(status.stx_mode) || status.stx_attributes & STATX_ATTR_MOUNT_ROOT;
	if (parent ? may_be_root && device != parent->stamp.device : disk->live)
		identify_mount(&probe, device);
	if (probe.type == SOURCE_MOUNT)
		return probe;

	int sync = probe.eventless ? AT_STATX_FORCE_SYNC : AT_STATX_SYNC_AS_STAT;
	if (statx(fd, "", AT_EMPTY_PATH | sync, STATX_BASIC_STATS, &status) < 0)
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

static Probe disk_probe(Backend *backend, const Node *parent, const char *path)
{
	int fd = open_exactly(path, O_PATH);
	if (fd < 0)
		return failed_probe(errno);
	Probe probe = probe_open_file((Disk *)backend, parent, fd);
	close(fd);
	return probe;
}

static GBytes *refuse(int code, GError **error)
{
	g_set_error_literal(error, CTXFS_ERROR, CTXFS_ERROR_FAILED, g_strerror(code));
	return NULL;
}

/* Reads what `fd` holds now; `status` is as it was just before. */
static GBytes *read_open_file(int fd, size_t max_bytes, struct stat *status, GError **error)
{
	if (fstat(fd, status) < 0)
		return refuse(errno, error);
	if (!S_ISREG(status->st_mode))
		return refuse(EINVAL, error);
	size_t size = status->st_size;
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

/* A save in place empties the file before any event says that it has begun. */
static bool caught_mid_save(GBytes *bytes, const struct stat *status)
{
	int64_t changed_us =
		status->st_ctim.tv_sec * G_USEC_PER_SEC + status->st_ctim.tv_nsec / 1000;
	if (status->st_size == 0)
		return g_get_real_time() - changed_us < SAVE_PATIENCE_US;
	return g_bytes_get_size(bytes) != (size_t)status->st_size;
}

static GBytes *disk_read(Backend *backend, const Node *file, size_t max_bytes, GError **error)
{
	int fd = open_exactly(file->file.path, O_RDONLY | O_NONBLOCK | O_NOCTTY);
	if (fd < 0)
		return refuse(errno, error);

	int64_t deadline = g_get_monotonic_time() + SAVE_PATIENCE_US;
	struct stat status;
	GBytes *bytes = read_open_file(fd, max_bytes, &status, error);
	while (bytes && ((Disk *)backend)->live && caught_mid_save(bytes, &status) &&
	       g_get_monotonic_time() < deadline) {
		g_usleep(SAVE_RETRY_US);
		g_bytes_unref(bytes);
		bytes = read_open_file(fd, max_bytes, &status, error);
	}
	close(fd);
	return bytes;
}

static SourceType type_of_entry(Backend *backend, const Node *folder, const struct dirent *entry)
{
	if (entry->d_type != DT_UNKNOWN)
		return type_of_mode(DTTOIF(entry->d_type));
	g_autofree char *path = path_join(folder->file.path, entry->d_name);
	Probe probe = disk_probe(backend, folder, path);
	g_free(probe.target);
	return probe.type;
}

static void disk_list(Backend *backend, const Node *folder, Listing *listing)
{
	int fd = open_exactly(folder->file.path, O_RDONLY | O_DIRECTORY);
	if (fd < 0)
		return;
	DIR *stream = fdopendir(fd);
	if (!stream) {
		close(fd);
		return;
	}
	for (const struct dirent *entry; (entry = readdir(stream));)
		if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
			listing_add(listing, entry->d_name, type_of_entry(backend, folder, entry));
	closedir(stream);
}

static void disk_free(Backend *backend)
{
	g_free(backend);
}

Backend *disk_new(void)
{
	Disk *disk = g_new0(Disk, 1);
	disk->backend = (Backend){ disk_probe, disk_read, disk_list, disk_free };
	return &disk->backend;
}

void disk_set_live(Backend *backend)
{
	((Disk *)backend)->live = true;
}
