#include "checkout.h"

#include "ctxfs/base/path.h"
#include "ctxfs/git/config.h"
#include "git_tree.h"

#include <limits.h>

typedef struct {
	Backend backend;
	Backend *under;
	GitTree tree;
} Checkout;

/* `list` has the files around `path`, where the work tree has a regular file. */
static bool is_link_as_file(const FileList *list, const char *path)
{
	const RepoFile *file = file_list_find_tracked(list, path_below(list->repository, path));
	return file && file->type == SOURCE_LINK && git_writes_links_as_files(list->git_folder);
}

static Probe checkout_probe(Backend *backend, const char *path, const Probe *folder)
{
	Checkout *checkout = (Checkout *)backend;
	Backend *under = checkout->under;
	TreeFile found = git_tree_find(&checkout->tree, path);
	bool is_from_git = found.file && found.file->type != SOURCE_FOLDER;
	Probe probe = is_from_git ? (Probe){ 0 } : under->probe(under, path, folder);
	if (probe.type == SOURCE_ABSENT)
		return git_tree_probe(&checkout->tree, path);
	if (probe.type == SOURCE_FILE && found.list && is_link_as_file(found.list, path)) {
		g_autoptr(GBytes) target = under->read(under, path, &probe, PATH_MAX, NULL);
		if (target)
			probe_make_link(&probe, target);
	}
	return probe;
}

static GBytes *checkout_read(Backend *backend, const char *path, const Probe *file,
			     size_t max_bytes, GError **error)
{
	Checkout *checkout = (Checkout *)backend;
	TreeFile found = git_tree_find(&checkout->tree, path);
	if (found.file)
		return git_tree_read(&checkout->tree, found, max_bytes, error);
	return checkout->under->read(checkout->under, path, file, max_bytes, error);
}

static void checkout_list(Backend *backend, const char *path, const Probe *folder, Listing *listing)
{
	Checkout *checkout = (Checkout *)backend;
	checkout->under->list(checkout->under, path, folder, listing);
	if (folder->is_virtual)
		listing->error = 0;
	git_tree_list(&checkout->tree, path, listing);
}

static FileList *checkout_list_files(Backend *backend, const GitLayout *layout, GError **error)
{
	Checkout *checkout = (Checkout *)backend;
	FileList *files = checkout->under->list_files(checkout->under, layout, error);
	if (!files)
		return NULL;
	g_clear_pointer(&checkout->tree.files, file_list_unref);
	checkout->tree.files = file_list_ref(files);
	return files;
}

static void checkout_refresh(Backend *backend)
{
	Checkout *checkout = (Checkout *)backend;
	checkout->tree.is_live = true;
	checkout->under->refresh(checkout->under);
}

static void checkout_free(Backend *backend)
{
	Checkout *checkout = (Checkout *)backend;
	g_clear_pointer(&checkout->tree.files, file_list_unref);
	checkout->under->free(checkout->under);
	g_free(checkout);
}

Backend *checkout_new(Backend *under, GError **failure)
{
	Checkout *checkout = g_new(Checkout, 1);
	*checkout = (Checkout){
		.backend = { checkout_probe, checkout_read, checkout_list, checkout_list_files,
			     checkout_refresh, checkout_free },
		.under = under,
		.tree = { .only_sparse = true, .failure = failure },
	};
	return &checkout->backend;
}
