/* Finds a work tree and its main checkout from .git files, which is quicker than asking git. */
#include "ctxfs/source/git_layout.h"

#include "ctxfs/base/path.h"

#include <string.h>

static void *parse_line(GBytes *bytes)
{
	return g_strchomp(g_strndup(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes)));
}

static const SourceReader line_reader = { 1 << 20, parse_line, .unref = g_free };

/* The real folder that the file `name` in `folder` names after `prefix`, or NULL. */
static char *follow_pointer(Source *source, const char *folder, const char *name,
			    const char *prefix)
{
	g_autofree char *path = path_join(folder, name);
	const SourceFile *file = source_find_any(source, path);
	if (file->type != SOURCE_FILE)
		return NULL;
	const char *line = source_load(source, file, &line_reader, NULL);
	if (!line || !g_str_has_prefix(line, prefix))
		return NULL;
	g_autofree char *target = path_resolve(folder, line + strlen(prefix));
	const SourceFile *found = source_find_any(source, target);
	return found->type == SOURCE_FOLDER ? g_strdup(found->path) : NULL;
}

static char *find_git_dir(Source *source, const char *folder)
{
	g_autofree char *path = path_join(folder, ".git");
	const SourceFile *found = source_find_any(source, path);
	if (found->type == SOURCE_FOLDER)
		return g_strdup(found->path);
	return follow_pointer(source, folder, ".git", "gitdir: ");
}

GitLayout git_layout_find(Source *source, const char *folder)
{
	GitLayout layout = { 0 };
	g_autoptr(GPtrArray) chain = path_chain(folder);
	const char *root = folder;
	for (guint i = chain->len; i-- > 0 && !layout.git_dir;) {
		layout.git_dir = find_git_dir(source, chain->pdata[i]);
		if (layout.git_dir)
			root = chain->pdata[i];
	}

	layout.work_tree = g_strdup(root);
	if (layout.git_dir)
		layout.common_dir = follow_pointer(source, layout.git_dir, "commondir", "");
	if (!layout.common_dir) {
		layout.common_dir = g_strdup(layout.git_dir);
		layout.checkout = g_strdup(root);
	} else if (strcmp(path_name(layout.common_dir), ".git") == 0) {
		layout.checkout = g_path_get_dirname(layout.common_dir);
	} else { /* a worktree of a bare repository */
		layout.checkout = g_strdup(layout.common_dir);
	}
	return layout;
}

void git_layout_clear(GitLayout *layout)
{
	g_free(layout->work_tree);
	g_free(layout->checkout);
	g_free(layout->git_dir);
	g_free(layout->common_dir);
}
