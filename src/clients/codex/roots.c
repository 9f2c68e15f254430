#include "roots.h"

#include "ctxfs/base/path.h"
#include "ctxfs/source/git_layout.h"

#include <limits.h>

/* `folder` and those above it, from "/" down. */
static GPtrArray *folders_down_to(const char *folder)
{
	GPtrArray *chain = path_chain(folder);
	g_ptr_array_insert(chain, 0, g_strdup("/"));
	return chain;
}

static SourceType type_of(Source *source, const char *folder, const char *name)
{
	g_autofree char *path = path_resolve(folder, name);
	return source_find_any(source, path)->type;
}

static bool exists(SourceType type)
{
	return type == SOURCE_FILE || type == SOURCE_FOLDER || type == SOURCE_SPECIAL;
}

static bool is_root(Source *source, const char *folder, const TomlValue *markers)
{
	for (guint i = 0; markers && i < markers->items->len; i++)
		if (exists(type_of(source, folder, ((TomlValue *)markers->items->pdata[i])->text)))
			return true;
	return !markers && exists(type_of(source, folder, ".git"));
}

GPtrArray *codex_find_walk(Source *source, const LaunchOptions *options, const TomlValue *markers)
{
	GPtrArray *walk = folders_down_to(options->launch_dir);
	for (guint i = walk->len; i-- > 0;) {
		if (options->project_only ? g_str_equal(walk->pdata[i], options->repository)
					  : is_root(source, walk->pdata[i], markers))
			return g_ptr_array_remove_range(walk, 0, i);
	}
	return g_ptr_array_remove_range(walk, 0, walk->len - 1);
}

/* Whether the main checkout knows the worktree at its present place. A copy gets no trust. */
static bool is_registered(Source *source, const GitLayout *layout)
{
	static const SourceReader reader = SOURCE_BYTES_READER(PATH_MAX);
	g_autofree char *note = path_join(layout->git_dir, "gitdir");
	const SourceFile *found = source_find_any(source, note);
	GBytes *bytes =
		found->type == SOURCE_FILE ? source_load(source, found, &reader, NULL) : NULL;
	if (!bytes)
		return false;
	Span text = text_span(bytes);
	g_autofree char *written = g_strchomp(g_strndup(text.data, text.length));
	g_autofree char *named = path_resolve(layout->git_dir, written);
	g_autofree char *own = path_join(layout->work_tree, ".git");
	return source_find_any(source, named) == source_find_any(source, own);
}

static char *find_main_checkout(Source *source, const char *worktree)
{
	g_auto(GitLayout) layout = git_layout_find(source, worktree);
	bool is_linked = layout.git_dir && g_str_equal(layout.work_tree, worktree) &&
			 !g_str_equal(layout.checkout, worktree) &&
			 !g_str_equal(layout.checkout, layout.common_dir);
	return is_linked && is_registered(source, &layout) ? g_strdup(layout.checkout) : NULL;
}

char *codex_find_checkout(Source *source, const char *launch_dir)
{
	g_autoptr(GPtrArray) chain = folders_down_to(launch_dir);
	for (guint i = chain->len; i-- > 0;) {
		const char *folder = chain->pdata[i];
		SourceType type = type_of(source, folder, ".git");
		if (type == SOURCE_FILE)
			return find_main_checkout(source, folder);
		if (type == SOURCE_FOLDER && exists(type_of(source, folder, ".git/HEAD")))
			return g_strdup(folder);
	}
	return NULL;
}
