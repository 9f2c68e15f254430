#include "ctxfs/base/path.h"

#include "ctxfs/base/text.h"

#include <string.h>

char *path_join(const char *folder, const char *name)
{
	return g_strconcat(folder, strcmp(folder, "/") == 0 ? "" : "/", name, NULL);
}

char *path_resolve(const char *folder, const char *path)
{
	while (path[0] == '/' && path[1] == '/') /* GLib keeps two leading slashes */
		path++;
	return g_canonicalize_filename(path, folder);
}

const char *path_below(const char *folder, const char *path)
{
	size_t length = folder[1] ? strlen(folder) : 0;
	if (strncmp(folder, path, length) != 0)
		return NULL;
	if (path[length] == '/')
		return path + length + 1;
	return path[length] ? NULL : path + length;
}

char *path_relative(const char *folder, const char *path)
{
	const char *below = path_below(folder, path);
	if (below)
		return g_strdup(below);
	g_autofree char *above = g_path_get_dirname(folder);
	g_autofree char *rest = path_relative(above, path);
	return g_strconcat("../", rest, NULL);
}

const char *path_name(const char *path)
{
	const char *slash = strrchr(path, '/');
	return slash ? slash + 1 : path;
}

const char *path_extension(const char *path)
{
	const char *name = path_name(path);
	const char *dot = strrchr(name, '.');
	return dot && dot != name ? dot + 1 : NULL;
}

GPtrArray *path_chain(const char *path)
{
	GPtrArray *chain = g_ptr_array_new_with_free_func(g_free);
	for (const char *end = path; end[0] && end[1];) {
		end = text_find_or_end(end + 1, '/');
		g_ptr_array_add(chain, g_strndup(path, end - path));
	}
	return chain;
}

static int compare_names(const void *a, const void *b)
{
	return strcmp(*(char *const *)a, *(char *const *)b);
}

void paths_sort(GPtrArray *paths)
{
	g_ptr_array_sort(paths, compare_names);
}

static int compare_keys(const void *a, const void *b, G_GNUC_UNUSED void *data)
{
	return strcmp(a, b);
}

GTree *paths_tree_new(GDestroyNotify free_key, GDestroyNotify free_value)
{
	return g_tree_new_full(compare_keys, NULL, free_key, free_value);
}
