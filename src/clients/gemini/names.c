#include "names.h"

#include "ctxfs/base/path.h"

char *gemini_correct_name(const char *path)
{
	if (g_ascii_strcasecmp(path_name(path), GEMINI_MD) != 0)
		return NULL;
	g_autofree char *folder = g_path_get_dirname(path);
	if (g_str_equal(path_name(folder), DOT_GEMINI))
		return path_resolve(folder, "../" GEMINI_MD);
	return g_str_equal(path_name(path), GEMINI_MD) ? NULL : path_join(folder, GEMINI_MD);
}

bool gemini_is_own_file(const char *path)
{
	const char *name = path_name(path);
	return g_str_equal(name, GEMINI_MD) || g_str_equal(name, GEMINI_IGNORE) ||
	       g_str_equal(path, GEMINI_SETTINGS) || g_str_has_suffix(path, "/" GEMINI_SETTINGS);
}
