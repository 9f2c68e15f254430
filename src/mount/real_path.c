#include "real_path.h"

#include "ctxfs/base/path.h"
#include "ctxfs/source/git_layout.h"

#include <stdlib.h>

char *real_path_of(const char *path)
{
	char *real = realpath(path, NULL);
	return real ? real : real_path_of_link(path);
}

char *real_path_of_link(const char *path)
{
	g_autofree char *above = g_path_get_dirname(path);
	g_autofree char *real = real_path_of(above);
	return path_resolve(real, path_name(path));
}

char *real_path_of_work_tree(const char *folder)
{
	g_autoptr(Source) source = source_new();
	g_auto(GitLayout) git = git_layout_find(source, folder);
	return g_strdup(git.work_tree);
}
