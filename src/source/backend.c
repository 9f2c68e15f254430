#include "backend.h"

#include "ctxfs/base/error.h"
#include "ctxfs/base/path.h"

#include <sys/stat.h>

#define NS_PER_SECOND INT64_C(1000000000)

SourceType source_type_of_mode(uint64_t mode)
{
	if (S_ISREG(mode))
		return SOURCE_FILE;
	if (S_ISDIR(mode))
		return SOURCE_FOLDER;
	return S_ISLNK(mode) ? SOURCE_LINK : SOURCE_SPECIAL;
}

Probe probe_of_error(int error)
{
	bool absent = error == ENOENT || error == ENOTDIR;
	return (Probe){ .type = absent ? SOURCE_ABSENT : SOURCE_UNREADABLE, .error = error };
}

int64_t stamp_time_ns(int64_t seconds, int64_t nanoseconds)
{
	return (int64_t)((uint64_t)seconds * NS_PER_SECOND + nanoseconds);
}

void probe_clear(Probe *probe)
{
	g_clear_pointer(&probe->target, g_free);
}

void probe_make_link(Probe *probe, GBytes *target)
{
	size_t size = 0;
	const char *text = g_bytes_get_data(target, &size);
	probe->type = SOURCE_LINK;
	probe->target = g_strndup(size ? text : "", size);
}

Probe backend_probe_from_root(Backend *backend, const char *path)
{
	if (!path[1])
		return backend->probe(backend, path, NULL);
	g_autofree char *above = g_path_get_dirname(path);
	g_auto(Probe) folder = backend_probe_from_root(backend, above);
	return folder.type == SOURCE_FOLDER ? backend->probe(backend, path, &folder) : (Probe){ 0 };
}

void *backend_refuse_size(size_t max_bytes, GError **error)
{
	g_set_error(error, CTXFS_ERROR, CTXFS_ERROR_OVER_LIMIT, "it is larger than %zu MiB",
		    max_bytes >> 20);
	return NULL;
}
