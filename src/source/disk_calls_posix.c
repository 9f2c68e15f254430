#include "disk_calls.h"

#include <fcntl.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

int disk_open(const char *path, int flags)
{
	return open(path, flags | O_NOFOLLOW | O_CLOEXEC);
}

static Stamp stamp_of(const struct stat *status)
{
	return (Stamp){
		.device = status->st_dev,
		.inode = status->st_ino,
		.size = status->st_size,
		.mode = status->st_mode,
		.mtime_ns = stamp_time_ns(status->st_mtim.tv_sec, status->st_mtim.tv_nsec),
		.ctime_ns = stamp_time_ns(status->st_ctim.tv_sec, status->st_ctim.tv_nsec),
	};
}

Probe disk_probe_path(const char *path, G_GNUC_UNUSED const Probe *parent, G_GNUC_UNUSED bool live)
{
	struct stat status;
	if (lstat(path, &status) < 0)
		return probe_of_error(errno);
	Probe probe = { .type = source_type_of_mode(status.st_mode),
			.eventless = true,
			.stamp = stamp_of(&status) };
	if (probe.type != SOURCE_LINK)
		return probe;

	char target[PATH_MAX];
	ssize_t length = readlink(path, target, sizeof(target));
	if (length < 0)
		return probe_of_error(errno);
	probe.target = g_strndup(target, length);
	return probe;
}

bool disk_stamp_open_file(int fd, G_GNUC_UNUSED const Probe *file, Stamp *stamp)
{
	struct stat status;
	if (fstat(fd, &status) < 0)
		return false;
	*stamp = stamp_of(&status);
	return true;
}
