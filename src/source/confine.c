/* Confines a source to what every clone of a repository shares. */
#include "checkout.h"
#include "ctxfs/base/path.h"
#include "files.h"
#include "node.h"

#include <string.h>

static Visibility judge(Source *source, const char *path)
{
	const Confinement *confinement = &source->confinement;
	const char *relative = path_below(confinement->repository, path);
	if (!relative || (confinement->is_personal && confinement->is_personal(path)))
		return FILE_HIDDEN;
	FileList *files = source_files_around(source, confinement->repository, path);
	if (!files)
		return FILE_UNDECIDED;
	FileList *inner = file_list_enter(files, relative, NULL);
	if (inner && file_list_find(inner, relative))
		return FILE_SHARED;
	/* Only now has the search for untracked files been waited for. */
	return source_files_around(source, confinement->repository, path) ? FILE_HIDDEN
									  : FILE_UNDECIDED;
}

/* Changes when the files that are read from git do. */
static uint64_t digest_sparse_files(const FileList *list)
{
	uint64_t digest = 0;
	for (guint i = 0; list->is_sparse && i < list->tracked->len; i++) {
		const RepoFile *file = &g_array_index(list->tracked, RepoFile, i);
		if (file->is_sparse)
			digest = digest * 1000003 + ((uint64_t)g_str_hash(file->path) << 32) +
				 g_str_hash(file->object) + file->type;
	}
	return digest;
}

static Stamp find_index_stamp(Source *source)
{
	g_auto(GitLayout) layout = git_layout_find(source, source->confinement.repository);
	if (!layout.git_dir)
		return (Stamp){ 0 };
	g_autofree char *path = path_join(layout.git_dir, "index");
	const SourceFile *index = source_find_any(source, path);
	return index->type == SOURCE_FILE ? ((const Node *)index)->probe.stamp : (Stamp){ 0 };
}

/* A file that a sparse checkout leaves out changes with git's index, and raises no event itself. */
static void follow_index(Source *source)
{
	Confinement *confinement = &source->confinement;
	Stamp index = find_index_stamp(source);
	if (memcmp(&index, &confinement->index, sizeof(index)) == 0)
		return;
	source->files_of = 0;
	FileList *files = source_files(source, confinement->repository, NULL);
	if (!files)
		return;
	confinement->index = index;
	uint64_t digest = digest_sparse_files(files);
	if (digest != confinement->sparse_digest)
		node_invalidate(source, node_at(source, confinement->repository));
	confinement->sparse_digest = digest;
}

bool source_confine(Source *source, const char *repository, bool (*is_personal)(const char *path),
		    GError **error)
{
	Confinement *confinement = &source->confinement;
	*confinement = (Confinement){
		.repository = g_strdup(repository),
		.is_personal = is_personal,
		.judge = judge,
		.refresh = follow_index,
	};
	source->backend = checkout_new(source->backend, &source->git_failure);
	if (source->watcher) {
		source->backend->refresh(source->backend);
		confinement->index = find_index_stamp(source);
	}
	source->files_of = 0;
	FileList *files = source_files(source, repository, error);
	if (!files)
		return false;
	/* What was seen before may look different through the new back end. */
	node_invalidate(source, source->root);
	if (source->watcher)
		confinement->sparse_digest = digest_sparse_files(files);
	return true;
}

bool source_may_show(Source *source, const char *path)
{
	if (source->watcher || !source->files_of)
		return true;
	const char *repository = source->confinement.repository;
	const char *relative = repository ? path_below(repository, path) : NULL;
	return !file_list_rules_out(source->files, path) &&
	       (!relative || file_list_may_have(source->files, relative));
}

bool source_hides(Source *source, const char *path)
{
	return source->confinement.repository && judge(source, path) != FILE_SHARED;
}
