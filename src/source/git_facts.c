/* What git says of single paths. */
#include "ctxfs/base/path.h"
#include "ctxfs/git/git.h"
#include "git_inputs.h"

#include <string.h>

/* A git command that prints its path for "yes", and nothing for "no". */
typedef GBytes *(*PathQuestion)(const char *work_tree, const char *path, GError **error);

static GBytes *ask_if_ignored(const char *work_tree, const char *path, GError **error)
{
	return git_ask(work_tree, GIT_ARGUMENTS("check-ignore", "--", path), NULL, error);
}

static GBytes *ask_if_tracked(const char *work_tree, const char *path, GError **error)
{
	return git_run(work_tree, GIT_ARGUMENTS("--literal-pathspecs", "ls-files", "--", path),
		       error);
}

static GitLayout layout_above(Source *source, const char *path)
{
	g_autofree char *folder = g_path_get_dirname(path);
	return git_layout_find(source, folder);
}

/* One question stands for both, since they read the same files. */
static bool git_answers(Source *source, Node *node)
{
	g_auto(GitLayout) layout = layout_above(source, node->file.path);
	g_autoptr(GBytes) output = ask_if_ignored(layout.work_tree, node->file.path, NULL);
	return output != NULL;
}

static bool ask(Source *source, PathQuestion question, const char *path)
{
	g_auto(GitLayout) layout = layout_above(source, path);
	g_autofree char *folder = g_path_get_dirname(path);
	if (!layout.git_dir || strcmp(source_find_any(source, folder)->path, folder) != 0)
		return false; /* git knows nothing of a path that leads through a link */
	git_inputs_watch(source, &layout, path);
	g_autoptr(GError) error = NULL;
	g_autoptr(GBytes) output = question(layout.work_tree, path, &error);
	if (!output)
		git_inputs_record_failure(source, path, error, git_answers);
	return output && g_bytes_get_size(output) > 0;
}

bool source_git_ignores(Source *source, const char *path)
{
	return ask(source, ask_if_ignored, path);
}

bool source_git_tracks(Source *source, const char *path)
{
	return ask(source, ask_if_tracked, path);
}

GHashTable *source_git_find_ignored(Source *source, const char *repository, const GList *paths)
{
	GHashTable *ignored = git_find_ignored(repository, paths,
					       source->git_failure ? NULL : &source->git_failure);
	return ignored ? ignored : g_hash_table_new(NULL, NULL);
}

bool source_check_git(Source *source, GError **error)
{
	if (!source->git_failure)
		return true;
	g_propagate_error(error, g_steal_pointer(&source->git_failure));
	return false;
}
