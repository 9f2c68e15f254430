/* Confines a source to what every clone of a repository shares. */
#include "ctxfs/base/path.h"
#include "file_list.h"
#include "node.h"

#include <string.h>

bool source_confine(Source *source, const char *repository, GError **error)
{
	source->confined_to = g_strdup(repository);
	FileList *files = source_files(source, repository, error);
	if (files && source->watcher) /* git's index is not watched yet */
		files->generation = 0;
	else if (files && files->is_sparse && file_list_complete(files, NULL))
		source->backend = revision_new(
			source->backend,
			source->backend->list_files(source->backend,
						    &(GitLayout){ .work_tree = files->repository,
								  .git_dir = files->repository },
						    NULL),
			NULL);
	return files != NULL;
}

bool confinement_admits(const Source *source, const char *path)
{
	return path_below(source->confined_to, path) || path_below(path, source->confined_to);
}

/* Until an untracked `path` is first asked about, nothing need watch it or its ignore files. */
static void expire_older_list(Source *source, const char *path, const char *relative)
{
	Node *node = node_at(source, path);
	FileList *files = source->files;
	if (!node || node->judged_in == source->generation)
		return;
	node->judged_in = source->generation;
	const RepoFile *file = file_list_find(files, relative);
	if (files->refresh != source->refreshes && !(file && file->object))
		files->generation = 0;
}

bool source_may_show(Source *source, const char *path)
{
	const char *relative = source->confined_to ? path_below(source->confined_to, path) : NULL;
	return !relative || source->watcher || source->files_expired ||
	       file_list_may_have(source->files, relative);
}

bool source_hides(Source *source, const char *path)
{
	if (!source->confined_to)
		return false;
	const char *relative = path_below(source->confined_to, path);
	if (!relative || strstr(path_name(path), ".local."))
		return true;
	if (source->watcher) {
		g_auto(GitLayout) place = git_layout_find(source, source->confined_to);
		git_note_inputs(source, &place, path);
		expire_older_list(source, path, relative);
	}
	FileList *files = source_files(source, source->confined_to, NULL);
	return !files || !file_list_find(files, relative);
}
