#include "git_tree.h"

#include "ctxfs/base/path.h"

#include <errno.h>
#include <limits.h>
#include <string.h>

static bool has_file(const GitTree *tree, const RepoFile *file)
{
	return file && (file->is_sparse || !tree->only_sparse);
}

TreeFile git_tree_find(GitTree *tree, const char *path)
{
	const char *relative = tree->files ? path_below(tree->files->repository, path) : NULL;
	FileList *list = relative ? file_list_enter(tree->files, relative, NULL) : NULL;
	if (!list || (tree->only_sparse && !list->is_sparse))
		return (TreeFile){ list, NULL };
	const RepoFile *file = file_list_find_tracked(list, relative);
	return (TreeFile){ list, has_file(tree, file) ? file : NULL };
}

GBytes *git_tree_read(GitTree *tree, TreeFile found, size_t max_bytes, GError **error)
{
	FileList *list = found.list;
	if (!list->objects)
		list->objects = git_objects_new(list->git_folder);
	g_autoptr(GError) failure = NULL;
	GBytes *bytes = git_objects_read(list->objects, found.file->object, max_bytes, &failure);
	if (tree->is_live)
		git_objects_close(list->objects);
	if (bytes)
		return bytes;
	if (g_error_matches(failure, GIT_OBJECTS_ERROR, GIT_OBJECTS_TOO_LARGE))
		return backend_refuse_size(max_bytes, error);
	if (failure->domain != GIT_OBJECTS_ERROR && !*tree->failure)
		*tree->failure = g_error_copy(failure);
	g_propagate_error(error, g_steal_pointer(&failure));
	return NULL;
}

static Probe probe_file(GitTree *tree, TreeFile found)
{
	Probe probe = { .type = found.file->type, .is_virtual = true };
	if (probe.type != SOURCE_LINK)
		return probe;
	g_autoptr(GError) error = NULL;
	g_autoptr(GBytes) target = git_tree_read(tree, found, PATH_MAX, &error);
	if (target) {
		probe_make_link(&probe, target);
		return probe;
	}
	probe.type = SOURCE_UNREADABLE;
	probe.error = g_error_matches(error, GIT_OBJECTS_ERROR, GIT_OBJECTS_NOT_FETCHED)
			      ? SOURCE_NOT_FETCHED
			      : EIO;
	return probe;
}

/* The first file of the tree whose path starts with `prefix` and is not before `from`; or NULL. */
static const RepoFile *find_next(const GitTree *tree, const FileList *list, const char *prefix,
				 const char *from)
{
	if (tree->only_sparse && !list->is_sparse)
		return NULL;
	for (guint i = file_list_lower_bound(list->tracked, from); i < list->tracked->len; i++) {
		const RepoFile *file = &g_array_index(list->tracked, RepoFile, i);
		if (!g_str_has_prefix(file->path, prefix))
			break;
		if (has_file(tree, file))
			return file;
	}
	return NULL;
}

/* What the paths in the folder at `path`, which is in the repository, start with. */
static char *prefix_of(const GitTree *tree, const char *path)
{
	const char *relative = path_below(tree->files->repository, path);
	return g_strconcat(relative, *relative ? "/" : "", NULL);
}

Probe git_tree_probe(GitTree *tree, const char *path)
{
	TreeFile found = git_tree_find(tree, path);
	if (found.file)
		return probe_file(tree, found);
	if (!found.list || (tree->only_sparse && !found.list->is_sparse))
		return (Probe){ 0 };
	g_autofree char *prefix = prefix_of(tree, path);
	bool is_folder = find_next(tree, found.list, prefix, prefix);
	return (Probe){ .type = is_folder ? SOURCE_FOLDER : SOURCE_ABSENT, .is_virtual = true };
}

void git_tree_list(GitTree *tree, const char *path, Listing *listing)
{
	if (!tree->files || !path_below(tree->files->repository, path))
		return;
	g_autofree char *prefix = prefix_of(tree, path);
	const FileList *list = file_list_enter(tree->files, prefix, NULL);
	const RepoFile *file = list ? find_next(tree, list, prefix, prefix) : NULL;
	while (file) {
		const char *rest = file->path + strlen(prefix);
		g_autofree char *name = g_strndup(rest, strcspn(rest, "/"));
		bool is_folder = strchr(rest, '/');
		if (listing_type_of(listing, name) == SOURCE_ABSENT)
			listing_add(listing, name, is_folder ? SOURCE_FOLDER : file->type);

		/* "0" follows "/", so this skips all that is in the folder. */
		g_autofree char *past = g_strconcat(prefix, name, is_folder ? "0" : "\x01", NULL);
		file = find_next(tree, list, prefix, past);
	}
}
