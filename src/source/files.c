#include "files.h"

#include "ctxfs/base/path.h"
#include "git_inputs.h"

FileList *source_files(Source *source, const char *repository, GError **error)
{
	bool is_current = source->watcher && !source->git_answers
				  ? source->files_of == source->generation
				  : source->files_of != 0;
	if (is_current)
		return source->files;
	g_auto(GitLayout) layout = git_layout_find(source, repository);
	FileList *list = source->backend->list_files(source->backend, &layout, error);
	if (!list)
		return NULL;
	if (source->watcher) /* the threads of a mount share no descriptors */
		file_list_await_search(list);
	g_clear_pointer(&source->files, file_list_unref);
	source->files_of = source->generation;
	source->files_refresh = source->refreshes;
	return source->files = list;
}

static void watch_inputs(Source *source, const char *repository, const char *path)
{
	g_autofree char *folder = g_path_get_dirname(path);
	g_auto(GitLayout) outer = git_layout_find(source, repository);
	g_auto(GitLayout) inner = git_layout_find(source, folder);
	git_inputs_watch(source, &outer, path);
	if (g_strcmp0(inner.git_dir, outer.git_dir) != 0)
		git_inputs_watch(source, &inner, path);
}

/*
 * Until `path` is first asked about in a generation, nothing need watch it or its ignore files. So
 * a list from before the last refresh is good only for the files in the index.
 */
static void expire_older_list(Source *source, const char *repository, const char *path)
{
	Node *node = node_at(source, path);
	if (!source->files || (node && node->judged_in == source->generation))
		return;
	if (node)
		node->judged_in = source->generation;
	if (source->files_refresh != source->refreshes &&
	    !file_list_find_tracked(source->files, path_below(repository, path)))
		source->files_of = 0;
}

static FileList *list_around(Source *source, const char *repository, const char *path,
			     GError **error)
{
	FileList *files = source_files(source, repository, error);
	FileList *inner = files ? file_list_enter(files, path_below(repository, path), NULL) : NULL;
	const GError *failure = inner && inner->error ? inner->error : files ? files->error : NULL;
	if (!failure)
		return files;
	g_propagate_error(error, g_error_copy(failure));
	return NULL;
}

static bool files_can_be_listed(Source *source, Node *node)
{
	g_autofree char *repository = NULL;
	if (source->files) {
		repository = g_strdup(source->files->repository);
	} else {
		g_auto(GitLayout) layout = git_layout_find(source, node->file.path);
		repository = g_strdup(layout.work_tree);
	}
	if (source->files_refresh != source->refreshes)
		source->files_of = 0;
	return !path_below(repository, node->file.path) ||
	       list_around(source, repository, node->file.path, NULL);
}

FileList *source_files_around(Source *source, const char *repository, const char *path)
{
	if (source->watcher && !source->git_answers) {
		watch_inputs(source, repository, path);
		expire_older_list(source, repository, path);
	}
	g_autoptr(GError) error = NULL;
	FileList *files = list_around(source, repository, path, &error);
	if (!files)
		git_inputs_record_failure(source, path, error, files_can_be_listed);
	return files;
}
