#include "backend.h"

#include "ctxfs/base/error.h"
#include "ctxfs/base/path.h"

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
