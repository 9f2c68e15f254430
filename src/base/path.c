#include "ctxfs/base/path.h"

#include "ctxfs/base/text.h"

#include <ctype.h>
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

char *path_fold(const char *path)
{
	if (g_str_is_ascii(path))
		return g_ascii_strdown(path, -1);
	g_autofree char *valid = g_utf8_make_valid(path, -1);
	g_autoptr(GString) visible = g_string_new(NULL);
	for (const char *at = valid; *at; at = g_utf8_next_char(at))
		if (g_unichar_type(g_utf8_get_char(at)) != G_UNICODE_FORMAT)
			g_string_append_unichar(visible, g_utf8_get_char(at));
	g_autofree char *small = g_utf8_casefold(visible->str, -1);
	return g_utf8_normalize(small, -1, G_NORMALIZE_NFD);
}

char *path_in_other_case(const char *path)
{
	char *other = g_strdup(path);
	for (char *at = other + (path_name(path) - path); *at; at++)
		*at = g_ascii_isupper(*at) ? g_ascii_tolower(*at) : g_ascii_toupper(*at);
	return other;
}

bool path_equal_any_case(const char *one, const char *other)
{
	size_t same = 0;
	while (one[same] && g_ascii_tolower(one[same]) == g_ascii_tolower(other[same]))
		same++;
	if (isascii(one[same]) && isascii(other[same]))
		return one[same] == other[same];
	g_autofree char *one_folded = path_fold(one);
	g_autofree char *other_folded = path_fold(other);
	return strcmp(one_folded, other_folded) == 0;
}

bool path_is_below_any_case(const char *folder, const char *path)
{
	if (path_below(folder, path))
		return true;
	g_autofree char *folder_folded = path_fold(folder);
	g_autofree char *path_folded = path_fold(path);
	return path_below(folder_folded, path_folded) != NULL;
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
