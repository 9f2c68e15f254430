#include "file_list.h"

#include "ctxfs/base/error.h"
#include "ctxfs/base/path.h"
#include "node.h"

#include <string.h>

FileList *file_list_new(const char *repository)
{
	FileList *list = g_new0(FileList, 1);
	list->tracked = g_array_new(FALSE, FALSE, sizeof(RepoFile));
	list->untracked = g_array_new(FALSE, FALSE, sizeof(RepoFile));
	list->paths = g_string_chunk_new(4096);
	list->repository = g_strdup(repository);
	return list;
}

void file_list_free(FileList *list)
{
	if (list->search)
		g_bytes_unref(git_finish(list->search, NULL));
	if (list->deleted)
		g_bytes_unref(git_finish(list->deleted, NULL));
	g_array_unref(list->tracked);
	g_array_unref(list->untracked);
	g_clear_pointer(&list->git_output, g_bytes_unref);
	g_string_chunk_free(list->paths);
	g_clear_error(&list->error);
	g_free(list->repository);
	g_free(list);
}

static int compare_files(const void *a, const void *b)
{
	return strcmp(((const RepoFile *)a)->path, ((const RepoFile *)b)->path);
}

static SourceType type_of_git_mode(const char *mode)
{
	if (g_str_has_prefix(mode, "12"))
		return SOURCE_LINK;
	return g_str_has_prefix(mode, "16") ? SOURCE_FOLDER : SOURCE_FILE;
}

/* Takes records of "[TAG ]MODE WORDS<tab>PATH". The object is the third word, counting any tag. */
static void add_tracked(FileList *list, GBytes *output)
{
	size_t size = 0;
	const char *record = g_bytes_get_data(output, &size);
	const char *previous = "";
	list->git_output = output;
	for (const char *end = record + size; record < end; record += strlen(record) + 1) {
		const char *second = strchr(record, ' ') + 1;
		RepoFile file = {
			.path = strchr(record, '\t') + 1,
			.type = type_of_git_mode(g_ascii_isdigit(*record) ? record : second),
			.object = strchr(second, ' ') + 1,
			.is_sparse = *record == 'S',
		};
		if (strcmp(file.path, previous) != 0) /* a conflict has up to three records */
			g_array_append_val(list->tracked, file);
		list->is_sparse |= file.is_sparse;
		list->has_submodules |= file.type == SOURCE_FOLDER;
		previous = file.path;
	}
}

void file_list_add_untracked(FileList *list, const char *path, SourceType type)
{
	RepoFile file = { g_string_chunk_insert(list->paths, path), .type = type };
	if (type == SOURCE_FILE || type == SOURCE_LINK)
		g_array_append_val(list->untracked, file);
}

static void await_search(FileList *list)
{
	if (!list->search)
		return;
	g_autoptr(GBytes) output = git_finish(g_steal_pointer(&list->search), &list->error);
	if (!output)
		return;
	size_t size = 0;
	const char *path = g_bytes_get_data(output, &size);
	for (const char *end = path + size; path < end; path += strlen(path) + 1) {
		g_autofree char *absolute = path_join(list->repository, path);
		g_auto(Probe) probe = backend_probe_from_root(list->work_tree, absolute);
		file_list_add_untracked(list, path, probe.type);
	}
}

void file_list_sort_untracked(FileList *list)
{
	g_array_sort(list->untracked, compare_files);
}

static void add_folder(FileList *list, const char *folder)
{
	g_auto(Probe) probe = backend_probe_from_root(list->work_tree, folder);
	if (probe.type != SOURCE_FOLDER)
		return;
	g_autoptr(Listing) listing = listing_new();
	list->work_tree->list(list->work_tree, folder, &probe, listing);
	for (guint i = 0; i < listing->entries->len; i++) {
		const ListingEntry *entry = &g_array_index(listing->entries, ListingEntry, i);
		g_autofree char *path = path_join(folder, entry->name);
		if (entry->type != SOURCE_FOLDER)
			file_list_add_untracked(list, path_below(list->repository, path),
						entry->type);
		else if (strcmp(entry->name, ".git") != 0)
			add_folder(list, path);
	}
}

FileList *file_list_of_work_tree(Backend *backend, const GitLayout *layout, GError **error)
{
	const char *repository = layout->work_tree;
	g_autoptr(FileList) list = file_list_new(repository);
	list->work_tree = backend;
	if (!layout->git_dir) {
		add_folder(list, repository);
		file_list_sort_untracked(list);
		return g_steal_pointer(&list);
	}
	list->search =
		git_start(repository, GIT_ARGUMENTS("ls-files", "-zo", "--exclude-standard"));
	GBytes *output = git_run(repository, GIT_ARGUMENTS("ls-files", "-zst"), error);
	if (!output)
		return NULL;
	add_tracked(list, output);
	return g_steal_pointer(&list);
}

FileList *file_list_of_revision(const char *repository, const char *revision, GError **error)
{
	g_autofree char *tree = g_strconcat(revision, "^{tree}", NULL);
	g_autoptr(GError) failure = NULL;
	GBytes *output = git_run(repository, GIT_ARGUMENTS("ls-tree", "-zr", "--", tree), &failure);
	if (!output) {
		error_set(error, "cannot read revision '%s' (%s)", revision, failure->message);
		return NULL;
	}
	FileList *list = file_list_new(repository);
	add_tracked(list, output);
	return list;
}

FileList *source_files(Source *source, const char *repository, GError **error)
{
	if (source->files && !source->files_expired &&
	    (!source->watcher || source->files->generation == source->generation))
		return source->files;
	g_auto(GitLayout) layout = git_layout_find(source, repository);
	FileList *list = source->backend->list_files(source->backend, &layout, error);
	if (!list)
		return NULL;
	if (source->watcher) /* whose threads do not share descriptors */
		await_search(list);
	source->files_expired = false;
	g_clear_pointer(&source->files, file_list_free);
	list->generation = source->generation;
	list->refresh = source->refreshes;
	return source->files = list;
}

const RepoFile *file_list_at(FileList *list, size_t index)
{
	if (index < list->tracked->len)
		return &g_array_index(list->tracked, RepoFile, index);
	await_search(list);
	index -= list->tracked->len;
	return index < list->untracked->len ? &g_array_index(list->untracked, RepoFile, index)
					    : NULL;
}

bool file_list_complete(FileList *list, GError **error)
{
	await_search(list);
	if (list->error)
		g_propagate_error(error, g_error_copy(list->error));
	return !list->error;
}

void file_list_look_for_deleted(FileList *list)
{
	if (list->work_tree && file_list_is_from_git(list) && !list->deleted)
		list->deleted = git_start(list->repository,
					  GIT_ARGUMENTS("ls-files", "-zd", "--deduplicate"));
}

GPtrArray *file_list_present(FileList *list, GError **error)
{
	file_list_look_for_deleted(list);
	g_autoptr(GBytes) output = list->deleted
					   ? git_finish(g_steal_pointer(&list->deleted), error)
					   : g_bytes_new_static("", 0);
	if (!output || !file_list_complete(list, error))
		return NULL;
	const char *deleted = g_bytes_get_data(output, NULL);
	GPtrArray *files = g_ptr_array_sized_new(list->tracked->len + list->untracked->len);
	guint next_untracked = 0;
	for (guint i = 0; i < list->tracked->len; i++) {
		RepoFile *file = &g_array_index(list->tracked, RepoFile, i);
		for (guint until = file_list_lower_bound(list->untracked, file->path);
		     next_untracked < until;)
			g_ptr_array_add(
				files, &g_array_index(list->untracked, RepoFile, next_untracked++));
		if (strcmp(file->path, deleted) == 0)
			deleted += strlen(deleted) + 1;
		else
			g_ptr_array_add(files, file);
	}
	while (next_untracked < list->untracked->len)
		g_ptr_array_add(files, &g_array_index(list->untracked, RepoFile, next_untracked++));
	return files;
}

guint file_list_lower_bound(const GArray *files, const char *path)
{
	guint low = 0;
	for (guint high = files->len; low < high;) {
		guint middle = low + (high - low) / 2;
		if (strcmp(g_array_index(files, RepoFile, middle).path, path) < 0)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

static const RepoFile *find_exactly(GArray *files, const char *path)
{
	RepoFile wanted = { .path = path };
	guint index = 0;
	if (!g_array_binary_search(files, &wanted, compare_files, &index))
		return NULL;
	return &g_array_index(files, RepoFile, index);
}

const RepoFile *file_list_find(FileList *list, const char *path)
{
	const RepoFile *file = find_exactly(list->tracked, path);
	if (file)
		return file;

	g_autofree char *above = list->has_submodules ? g_strdup(path) : NULL;
	for (char *slash; above && (slash = strrchr(above, '/'));) {
		*slash = '\0';
		file = find_exactly(list->tracked, above);
		if (file && file->type == SOURCE_FOLDER)
			return file;
	}
	await_search(list);
	return find_exactly(list->untracked, path);
}

static bool has_prefix(const GArray *files, const char *prefix)
{
	guint index = file_list_lower_bound(files, prefix);
	return index < files->len &&
	       g_str_has_prefix(g_array_index(files, RepoFile, index).path, prefix);
}

bool file_list_tracks_below(const FileList *list, const char *path)
{
	g_autofree char *prefix = g_strconcat(path, "/", NULL);
	return has_prefix(list->tracked, prefix);
}

bool file_list_may_have(FileList *list, const char *path)
{
	return list->search || has_prefix(list->tracked, path) ||
	       has_prefix(list->untracked, path) ||
	       (list->has_submodules && file_list_find(list, path));
}

bool file_list_is_from_git(const FileList *list)
{
	return list->git_output != NULL;
}
