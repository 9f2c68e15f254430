#include "file_list.h"

#include "ctxfs/base/path.h"

#include <string.h>

static void submodule_free(void *data)
{
	Submodule *submodule = data;
	g_clear_pointer(&submodule->files, file_list_unref);
	g_free(submodule->fetch_command);
	g_free(submodule);
}

FileList *file_list_new(const char *repository)
{
	FileList *list = g_rc_box_new0(FileList);
	list->repository = g_strdup(repository);
	list->prefix = g_strdup("");
	list->tracked = g_array_new(FALSE, FALSE, sizeof(RepoFile));
	list->untracked = g_array_new(FALSE, FALSE, sizeof(RepoFile));
	list->strings = g_string_chunk_new(4096);
	list->plain_folders = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	list->submodules = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, submodule_free);
	return list;
}

FileList *file_list_new_below(const FileList *parent, const RepoFile *submodule)
{
	FileList *list = file_list_new(parent->repository);
	g_free(list->prefix);
	list->prefix = g_strconcat(submodule->path, "/", NULL);
	list->work_tree = parent->work_tree;
	list->open_submodule = parent->open_submodule;
	return list;
}

FileList *file_list_copy(FileList *original)
{
	FileList *list = file_list_new(original->repository);
	list->original = file_list_ref(original);
	list->changed_folders = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	list->git_folder = g_strdup(original->git_folder);
	list->revision = g_strdup(original->revision);
	g_array_append_vals(list->tracked, original->tracked->data, original->tracked->len);
	g_array_append_vals(list->untracked, original->untracked->data, original->untracked->len);
	list->is_sparse = original->is_sparse;
	list->has_submodules = original->has_submodules;
	list->work_tree = original->work_tree;
	list->open_submodule = original->open_submodule;
	return list;
}

FileList *file_list_ref(FileList *list)
{
	return g_rc_box_acquire(list);
}

static void file_list_clear(void *data)
{
	FileList *list = data;
	derived_clear(&list->derived);
	g_clear_pointer(&list->search, git_abandon);
	g_clear_pointer(&list->objects, git_objects_free);
	g_clear_pointer(&list->conversions, git_conversions_free);
	g_hash_table_unref(list->submodules);
	g_hash_table_unref(list->plain_folders);
	g_clear_pointer(&list->changed_folders, g_hash_table_unref);
	g_array_unref(list->tracked);
	g_array_unref(list->untracked);
	g_free(list->git_output);
	g_string_chunk_free(list->strings);
	g_clear_pointer(&list->original, file_list_unref);
	g_clear_error(&list->error);
	g_free(list->repository);
	g_free(list->prefix);
	g_free(list->git_folder);
	g_free(list->revision);
}

void file_list_unref(FileList *list)
{
	g_rc_box_release_full(list, file_list_clear);
}

SourceType file_type_of_git_mode(const char *mode)
{
	if (g_str_has_prefix(mode, "12"))
		return SOURCE_LINK;
	return g_str_has_prefix(mode, "16") ? SOURCE_FOLDER : SOURCE_FILE;
}

bool file_mode_is_executable(const char *mode)
{
	return g_str_has_prefix(mode, "1007");
}

/* Takes "TAG MODE OBJECT STAGE<tab>PATH" or "MODE TYPE OBJECT<tab>PATH", and cuts it up. */
static RepoFile parse_record(char *record)
{
	char *second = strchr(record, ' ') + 1;
	char *object = strchr(second, ' ') + 1;
	char *tab = strchr(object, '\t');
	const char *mode = g_ascii_isdigit(*record) ? record : second;
	*(tab[-2] == ' ' ? tab - 2 : tab) = '\0';
	return (RepoFile){
		.path = tab + 1,
		.type = file_type_of_git_mode(mode),
		.object = object,
		.is_executable = file_mode_is_executable(mode),
		.is_sparse = *record == 'S',
	};
}

void file_list_take_tracked(FileList *list, GBytes *output)
{
	size_t size = 0;
	char *record = list->git_output = g_bytes_unref_to_data(output, &size);
	const char *previous = "";
	for (const char *end = record + size; record < end;) {
		RepoFile file = parse_record(record);
		record = strchr(file.path, '\0') + 1;
		if (strcmp(file.path, previous) == 0) /* a conflict has up to three records */
			continue;
		previous = file.path;
		if (*list->prefix) {
			g_autofree char *path = g_strconcat(list->prefix, file.path, NULL);
			file.path = g_string_chunk_insert(list->strings, path);
		}
		g_array_append_val(list->tracked, file);
		list->is_sparse |= file.is_sparse;
		list->has_submodules |= file.type == SOURCE_FOLDER;
	}
}

void file_list_add_untracked(FileList *list, const char *path, SourceType type)
{
	if (type != SOURCE_FILE && type != SOURCE_LINK)
		return;
	RepoFile file = { g_string_chunk_insert(list->strings, path), .type = type };
	g_array_append_val(list->untracked, file);
}

static int compare_files(const void *a, const void *b)
{
	return strcmp(((const RepoFile *)a)->path, ((const RepoFile *)b)->path);
}

void file_list_sort_untracked(FileList *list)
{
	g_array_sort(list->untracked, compare_files);
}

void file_list_start_search(FileList *list, const GPtrArray *paths)
{
	g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
	g_strv_builder_add_many(builder, "--literal-pathspecs", "ls-files", "-zo",
				"--exclude-standard", "--", NULL);
	for (guint i = 0; paths && i < paths->len; i++)
		g_strv_builder_add(builder, paths->pdata[i]);
	g_auto(GStrv) arguments = g_strv_builder_end(builder);
	list->search = git_start(list->git_folder, (const char *const *)arguments);
	list->needs_search = false;
}

void file_list_await_search(FileList *list)
{
	if (list->needs_search)
		file_list_start_search(list, NULL);
	if (!list->search)
		return;
	g_autoptr(GBytes) output =
		git_finish(g_steal_pointer(&list->search), list->error ? NULL : &list->error);
	g_autoptr(GPtrArray) found = output ? git_split(output) : g_ptr_array_new();
	g_autofree char *last_folder = NULL;
	g_auto(Probe) folder = { 0 };
	for (guint i = 0; i < found->len; i++) {
		g_autofree char *path = path_join(list->git_folder, found->pdata[i]);
		g_autofree char *above = g_path_get_dirname(path);
		if (g_strcmp0(above, last_folder) != 0) {
			probe_clear(&folder);
			folder = backend_probe_from_root(list->work_tree, above);
			g_free(last_folder);
			last_folder = g_steal_pointer(&above);
		}
		if (folder.type != SOURCE_FOLDER || g_str_has_suffix(path, "/"))
			continue; /* git names a repository that is no submodule with a slash */
		g_auto(Probe) probe = list->work_tree->probe(list->work_tree, path, &folder);
		file_list_add_untracked(list, path_below(list->repository, path), probe.type);
	}
}

static void scan_once(FileList *list)
{
	if (list->scan)
		list->scan(list);
	list->scan = NULL;
}

const RepoFile *file_list_at(FileList *list, size_t index)
{
	scan_once(list);
	if (index < list->tracked->len)
		return &g_array_index(list->tracked, RepoFile, index);
	file_list_await_search(list);
	index -= list->tracked->len;
	return index < list->untracked->len ? &g_array_index(list->untracked, RepoFile, index)
					    : NULL;
}

static bool search_succeeded(FileList *list, GError **error)
{
	file_list_await_search(list);
	if (list->error) {
		g_propagate_error(error, g_error_copy(list->error));
		return false;
	}
	GHashTableIter submodules;
	g_hash_table_iter_init(&submodules, list->submodules);
	for (void *value; g_hash_table_iter_next(&submodules, NULL, &value);) {
		FileList *files = ((Submodule *)value)->files;
		if (files && !search_succeeded(files, error))
			return false;
	}
	return true;
}

bool file_list_complete(FileList *list, GError **error)
{
	scan_once(list);
	return search_succeeded(list, error);
}

GPtrArray *file_list_present(FileList *list, GError **error)
{
	if (!file_list_complete(list, error))
		return NULL;
	GPtrArray *files = g_ptr_array_sized_new(list->tracked->len + list->untracked->len);
	guint next_untracked = 0;
	for (guint i = 0; i < list->tracked->len; i++) {
		RepoFile *file = &g_array_index(list->tracked, RepoFile, i);
		for (guint until = file_list_lower_bound(list->untracked, file->path);
		     next_untracked < until;)
			g_ptr_array_add(
				files, &g_array_index(list->untracked, RepoFile, next_untracked++));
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

RepoFile *files_find(GArray *files, const char *path)
{
	RepoFile wanted = { .path = path };
	guint index = 0;
	if (!g_array_binary_search(files, &wanted, compare_files, &index))
		return NULL;
	return &g_array_index(files, RepoFile, index);
}

void files_drop_absent(GArray *files)
{
	guint kept = 0;
	for (guint i = 0; i < files->len; i++)
		if (g_array_index(files, RepoFile, i).type != SOURCE_ABSENT)
			g_array_index(files, RepoFile, kept++) = g_array_index(files, RepoFile, i);
	g_array_set_size(files, kept);
}

const RepoFile *file_list_find_tracked(const FileList *list, const char *path)
{
	return files_find(list->tracked, path);
}

/* The submodule that holds `path`, or NULL. */
static const RepoFile *find_submodule_above(const FileList *list, const char *path)
{
	g_autofree char *above = list->has_submodules ? g_strdup(path) : NULL;
	for (char *slash; above && (slash = strrchr(above, '/'));) {
		*slash = '\0';
		const RepoFile *file = files_find(list->tracked, above);
		if (file && file->type == SOURCE_FOLDER)
			return file;
	}
	return NULL;
}

const RepoFile *file_list_find(FileList *list, const char *path)
{
	const RepoFile *file = files_find(list->tracked, path);
	if (file)
		return file;
	const RepoFile *above = find_submodule_above(list, path);
	if (!above) {
		file_list_await_search(list);
		return files_find(list->untracked, path);
	}
	const Submodule *opened = g_hash_table_lookup(list->submodules, above->path);
	file = opened && opened->files ? file_list_find(opened->files, path) : NULL;
	return file ? file : above;
}

static const Submodule *open_submodule(FileList *list, const RepoFile *file)
{
	Submodule *submodule = g_hash_table_lookup(list->submodules, file->path);
	if (!submodule) {
		submodule = g_new(Submodule, 1);
		*submodule = list->open_submodule(list, file);
		g_hash_table_insert(list->submodules, (char *)file->path, submodule);
	}
	return submodule;
}

FileList *file_list_of_submodule(FileList *list, const RepoFile *submodule)
{
	return open_submodule(list, submodule)->files;
}

FileList *file_list_enter(FileList *list, const char *path, MissingSubmodule *missing)
{
	const RepoFile *above = find_submodule_above(list, path);
	if (!above)
		return list;
	const Submodule *submodule = open_submodule(list, above);
	if (submodule->files)
		return file_list_enter(submodule->files, path, missing);
	if (missing)
		*missing = (MissingSubmodule){ above->path, submodule->fetch_command };
	return NULL;
}

bool file_list_lacks_submodule(FileList *list, const char *path)
{
	g_autofree char *inside = g_strconcat(path, "/", NULL);
	return !file_list_enter(list, inside, NULL);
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

static bool is_plain(const FileList *list, const char *folder)
{
	if (!list->original)
		return g_hash_table_contains(list->plain_folders, folder);
	return !g_hash_table_contains(list->changed_folders, folder) &&
	       is_plain(list->original, folder);
}

bool file_list_rules_out(const FileList *list, const char *path)
{
	g_autofree char *folder = g_path_get_dirname(path);
	return is_plain(list, folder) &&
	       !has_prefix(list->tracked, path_below(list->repository, path));
}

bool file_list_may_have(const FileList *list, const char *path)
{
	return list->needs_search || list->search || has_prefix(list->tracked, path) ||
	       has_prefix(list->untracked, path) || find_submodule_above(list, path);
}

void *file_list_derive(FileList *list, const Derivation *how)
{
	return derived_get(&list->derived, how, list);
}

bool file_list_is_from_git(const FileList *list)
{
	return list->git_folder != NULL;
}

bool file_list_is_stored(const FileList *list)
{
	return list->revision != NULL;
}

bool file_list_is_sparse(const FileList *list)
{
	return list->is_sparse;
}
