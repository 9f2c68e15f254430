#include "disk.h"

#include "ctxfs/base/path.h"
#include "disk_calls.h"
#include "work_tree.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define NS_PER_US 1000
#define SAVE_PATIENCE_US (100 * G_TIME_SPAN_MILLISECOND)
#define SAVE_RETRY_US 200

typedef struct {
	Backend backend;
	bool live;
	int64_t patience_us; /* what is left until the next refresh, for all files together */
} Disk;

static Probe disk_probe(Backend *backend, const char *path, const Probe *parent)
{
	bool live = ((Disk *)backend)->live;
	Probe probe = disk_probe_path(path, parent, live);
	/* NFS and FUSE give these errors once for a cached name whose file has been replaced. */
	bool was_replaced = probe.error == ESTALE || probe.error == EIO;
	return was_replaced ? disk_probe_path(path, parent, live) : probe;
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
	if (!disk_stamp_open_file(fd, file, stamp))
		return refuse(errno, error);
	if (!S_ISREG(stamp->mode))
		return refuse(EINVAL, error);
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
	Stamp before = *stamp;
	if (!disk_stamp_open_file(fd, file, stamp))
		return false;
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
		return source_type_of_mode(DTTOIF(entry->d_type));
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
