/* The back end that shows a revision or the index where the work tree is, and nothing else. */
#include "ctxfs/base/path.h"
#include "disk.h"
#include "git_tree.h"
#include "revision_files.h"
#include "state.h"

#include <string.h>

typedef struct {
	Backend backend;
	Backend *disk;
	GitTree tree;
	RevisionForm form;
} Revision;

static Probe revision_probe(Backend *backend, const char *path, G_GNUC_UNUSED const Probe *folder)
{
	Revision *revision = (Revision *)backend;
	if (path_below(path, revision->tree.files->repository))
		return (Probe){ .type = SOURCE_FOLDER, .is_virtual = true };
	return git_tree_probe(&revision->tree, path);
}

/* The file in the work tree, if it is git's conversion of `blob`; or else NULL. */
static GBytes *read_converted(Revision *revision, const char *path, TreeFile found, GBytes *blob,
			      size_t max_bytes)
{
	Backend *disk = revision->disk;
	FileList *list = found.list;
	g_auto(Probe) probe = backend_probe_from_root(disk, path);
	if (probe.type != SOURCE_FILE || !path_below(list->git_folder, path))
		return NULL;
	g_autoptr(GBytes) bytes = disk->read(disk, path, &probe, max_bytes, NULL);
	if (!bytes || g_bytes_equal(bytes, blob))
		return NULL;
	if (!list->conversions)
		list->conversions = git_conversions_new(list->git_folder);
	bool is_converted = git_conversions_explain(
		list->conversions, path_below(list->git_folder, path), found.file->object);
	return is_converted ? g_steal_pointer(&bytes) : NULL;
}

static GBytes *revision_read(Backend *backend, const char *path, G_GNUC_UNUSED const Probe *file,
			     size_t max_bytes, GError **error)
{
	Revision *revision = (Revision *)backend;
	TreeFile found = git_tree_find(&revision->tree, path);
	g_autoptr(GBytes) blob = git_tree_read(&revision->tree, found, max_bytes, error);
	GBytes *converted = blob && revision->form == REVISION_AS_CHECKED_OUT
				    ? read_converted(revision, path, found, blob, max_bytes)
				    : NULL;
	return converted ? converted : g_steal_pointer(&blob);
}

static void revision_list(Backend *backend, const char *path, G_GNUC_UNUSED const Probe *folder,
			  Listing *listing)
{
	git_tree_list(&((Revision *)backend)->tree, path, listing);
}

static FileList *revision_files(Backend *backend, G_GNUC_UNUSED const GitLayout *layout,
				G_GNUC_UNUSED GError **error)
{
	return file_list_ref(((Revision *)backend)->tree.files);
}

static void revision_refresh(Backend *backend)
{
	((Revision *)backend)->tree.is_live = true;
}

static void revision_free(Backend *backend)
{
	Revision *revision = (Revision *)backend;
	g_clear_pointer(&revision->tree.files, file_list_unref);
	revision->disk->free(revision->disk);
	g_free(revision);
}

Source *source_new_revision(const char *repository, const char *name, RevisionForm form,
			    GError **error)
{
	Revision *revision = g_new(Revision, 1);
	*revision = (Revision){
		.backend = { revision_probe, revision_read, revision_list, revision_files,
			     revision_refresh, revision_free },
		.disk = disk_new(),
		.form = form,
	};
	g_autoptr(Source) source = source_new_over(&revision->backend);
	revision->tree.failure = &source->git_failure;
	revision->tree.files = revision_list_files(revision->disk, repository, name, error);
	return revision->tree.files ? g_steal_pointer(&source) : NULL;
}

Source *source_new_index(const char *repository, GError **error)
{
	return source_new_revision(repository, NULL, REVISION_AS_CHECKED_OUT, error);
}
