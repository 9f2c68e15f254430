/* The back end that lays files in memory over another back end, or over nothing. */
#include "ctxfs/source/memory.h"

#include "ctxfs/base/path.h"
#include "file_list.h"
#include "node.h"

#include <string.h>

/* What memory has at a path. */
typedef struct {
	SourceType type;  /* SOURCE_ABSENT for a path that was removed */
	GBytes *content;  /* a file's bytes, or a link's target */
	bool hides_under; /* false only for a folder that adds to the one under it */
	bool is_implied;  /* a folder that is there only for what is below it */
} Entry;

struct Memory {
	Backend backend;
	Backend *under;        /* NULL if there is nothing */
	FileList *files_under; /* its files, since the last refresh; NULL until they are needed */
	Source *source;
	GTree *entries;    /* path -> Entry. Each folder above an entry has one too, except "/" */
	bool ignores_case; /* the file system under one of its files does */
};

static void entry_free(void *data)
{
	Entry *entry = data;
	g_clear_pointer(&entry->content, g_bytes_unref);
	g_free(entry);
}

/* The paths of the entries below `folder`, sorted. They belong to the entries. */
static GPtrArray *paths_below(const Memory *memory, const char *folder)
{
	GPtrArray *paths = g_ptr_array_new();
	g_autofree char *prefix = path_join(folder, "");
	for (GTreeNode *at = g_tree_lower_bound(memory->entries, prefix);
	     at && g_str_has_prefix(g_tree_node_key(at), prefix); at = g_tree_node_next(at))
		g_ptr_array_add(paths, g_tree_node_key(at));
	return paths;
}

static bool shows_under(const Memory *memory, const char *path)
{
	if (!memory->under)
		return false;
	g_autofree char *above = g_strdup(path);
	for (char *slash; (slash = strrchr(above, '/')); *slash = '\0') {
		const Entry *entry = g_tree_lookup(memory->entries, above);
		if (entry && entry->hides_under)
			return false;
	}
	return true;
}

/* The entry at `path`; or, where case is ignored, that of a file under another spelling. */
static const Entry *find_entry(const Memory *memory, const char *path)
{
	const Entry *entry = g_tree_lookup(memory->entries, path);
	if (entry || !memory->ignores_case)
		return entry;
	for (GTreeNode *at = g_tree_node_first(memory->entries); at; at = g_tree_node_next(at)) {
		entry = g_tree_node_value(at);
		if (entry->type == SOURCE_FILE && path_equal_any_case(g_tree_node_key(at), path))
			return entry;
	}
	return NULL;
}

static Probe memory_probe(Backend *backend, const char *path, const Probe *folder)
{
	Memory *memory = (Memory *)backend;
	const Entry *entry = find_entry(memory, path);
	if (shows_under(memory, path)) {
		Probe probe = memory->under->probe(memory->under, path, folder);
		if (!entry || probe.type == SOURCE_FOLDER)
			return probe;
		probe_clear(&probe);
	}
	if (!entry)
		return (Probe){ .type = folder ? SOURCE_ABSENT : SOURCE_FOLDER,
				.is_virtual = true };
	Probe probe = { .type = entry->type, .is_virtual = true };
	if (entry->type == SOURCE_LINK)
		probe_make_link(&probe, entry->content);
	return probe;
}

static GBytes *memory_read(Backend *backend, const char *path, const Probe *file, size_t max_bytes,
			   GError **error)
{
	Memory *memory = (Memory *)backend;
	const Entry *entry = find_entry(memory, path);
	if (!entry)
		return memory->under->read(memory->under, path, file, max_bytes, error);
	if (g_bytes_get_size(entry->content) > max_bytes)
		return backend_refuse_size(max_bytes, error);
	return g_bytes_ref(entry->content);
}

static void list_under(Memory *memory, const char *path, Listing *listing)
{
	g_auto(Probe) folder = backend_probe_from_root(memory->under, path);
	if (folder.type != SOURCE_FOLDER)
		return;
	g_autoptr(Listing) under = listing_new();
	memory->under->list(memory->under, path, &folder, under);
	listing->error = under->error;
	for (guint i = 0; i < under->entries->len; i++) {
		const ListingEntry *entry = &g_array_index(under->entries, ListingEntry, i);
		g_autofree char *child = path_join(path, entry->name);
		const Entry *own = g_tree_lookup(memory->entries, child);
		if (!own || own->type != SOURCE_ABSENT) /* an edited file keeps its place */
			listing_add(listing, entry->name, own ? own->type : entry->type);
	}
}

static void memory_list(Backend *backend, const char *path, G_GNUC_UNUSED const Probe *folder,
			Listing *listing)
{
	Memory *memory = (Memory *)backend;
	if (shows_under(memory, path))
		list_under(memory, path, listing);
	g_autoptr(GHashTable) listed = g_hash_table_new(g_str_hash, g_str_equal);
	for (guint i = 0; i < listing->entries->len; i++)
		g_hash_table_add(listed,
				 (char *)g_array_index(listing->entries, ListingEntry, i).name);

	g_autoptr(GPtrArray) paths = paths_below(memory, path);
	for (guint i = 0; i < paths->len; i++) {
		const char *name = path_below(path, paths->pdata[i]);
		const Entry *entry = g_tree_lookup(memory->entries, paths->pdata[i]);
		if (!strchr(name, '/') && entry->type != SOURCE_ABSENT &&
		    !g_hash_table_contains(listed, name))
			listing_add(listing, name, entry->type);
	}
}

/* Marks as absent each of `files` whose path starts with `prefix`. */
static void hide_files(GArray *files, const char *prefix)
{
	RepoFile *all = (RepoFile *)files->data;
	for (guint i = file_list_lower_bound(files, prefix);
	     i < files->len && g_str_has_prefix(all[i].path, prefix); i++)
		all[i].type = SOURCE_ABSENT;
}

static void update_file(GArray *files, const char *path, const Entry *entry)
{
	g_autofree char *prefix = g_strconcat(path, "/", NULL);
	if (entry->hides_under)
		hide_files(files, prefix);
	RepoFile *file = files_find(files, path);
	if (file && entry->content) {
		file->type = entry->type;
		file->is_sparse = false;
	} else if (file && (entry->hides_under || file->type != SOURCE_FOLDER)) {
		file->type = SOURCE_ABSENT;
	}
}

/* Drops from `files`, which are relative to `repository`, those that memory has taken away. */
static void update_files(const Memory *memory, const char *repository, GArray *files)
{
	if (!shows_under(memory, repository))
		hide_files(files, "");
	g_autoptr(GPtrArray) paths = paths_below(memory, repository); /* a folder comes first */
	for (guint i = 0; i < paths->len; i++)
		update_file(files, path_below(repository, paths->pdata[i]),
			    g_tree_lookup(memory->entries, paths->pdata[i]));
	files_drop_absent(files);
}

static gboolean note_folder_above(void *path, G_GNUC_UNUSED void *entry, void *list)
{
	g_hash_table_add(((FileList *)list)->changed_folders, g_path_get_dirname(path));
	return FALSE;
}

/* Adds the files that only memory has, unless git would ignore them. */
static void add_new_files(const Memory *memory, FileList *list)
{
	g_autoptr(GPtrArray) paths = paths_below(memory, list->repository);
	g_autoptr(GList) added = NULL;
	for (guint i = 0; i < paths->len; i++) {
		const Entry *entry = g_tree_lookup(memory->entries, paths->pdata[i]);
		const char *relative = path_below(list->repository, paths->pdata[i]);
		if (entry->content && !g_str_has_prefix(relative, ".git/") &&
		    !file_list_find(list, relative))
			added = g_list_prepend(added, (char *)relative);
	}
	g_autoptr(GHashTable) ignored =
		added && file_list_is_from_git(list)
			? source_git_find_ignored(memory->source, list->repository, added)
			: NULL;
	for (const GList *item = added; item; item = item->next) {
		g_autofree char *path = path_join(list->repository, item->data);
		const Entry *entry = g_tree_lookup(memory->entries, path);
		if (!ignored || !g_hash_table_contains(ignored, item->data))
			file_list_add_untracked(list, item->data, entry->type);
	}
	file_list_sort_untracked(list);
}

static FileList *memory_list_files(Backend *backend, const GitLayout *layout, GError **error)
{
	Memory *memory = (Memory *)backend;
	if (!memory->files_under)
		memory->files_under =
			memory->under ? memory->under->list_files(memory->under, layout, error)
				      : file_list_new(layout->work_tree);
	if (!memory->files_under || !file_list_complete(memory->files_under, error))
		return NULL;
	g_autoptr(FileList) list = file_list_copy(memory->files_under);
	update_files(memory, list->repository, list->tracked);
	update_files(memory, list->repository, list->untracked);
	add_new_files(memory, list);
	g_tree_foreach(memory->entries, note_folder_above, list);
	return g_steal_pointer(&list);
}

void memory_forget_files(Memory *memory)
{
	g_clear_pointer(&memory->files_under, file_list_unref);
}

static void memory_refresh(Backend *backend)
{
	Memory *memory = (Memory *)backend;
	if (!memory->source->git_answers)
		memory_forget_files(memory);
	if (memory->under)
		memory->under->refresh(memory->under);
}

static void memory_free(Backend *backend)
{
	Memory *memory = (Memory *)backend;
	if (memory->under)
		memory->under->free(memory->under);
	g_clear_pointer(&memory->files_under, file_list_unref);
	g_tree_unref(memory->entries);
	g_free(memory);
}

Memory *source_memory(Source *source)
{
	if (source->memory)
		return source->memory;
	Memory *memory = g_new(Memory, 1);
	*memory = (Memory){
		.backend = { memory_probe, memory_read, memory_list, memory_list_files,
			     memory_refresh, memory_free },
		.under = source->backend,
		.source = source,
		.entries = paths_tree_new(g_free, entry_free),
	};
	if (source->files && source->files_of && !source->watcher)
		memory->files_under = file_list_ref(source->files);
	source->backend = &memory->backend;
	return source->memory = memory;
}

Source *source_new_empty(void)
{
	Source *source = source_new_over(NULL);
	source_memory(source);
	return source;
}

static SourceType type_at(Memory *memory, const char *path)
{
	g_auto(Probe) probe = backend_probe_from_root(&memory->backend, path);
	return probe.type;
}

/* Tells the source that `path` has changed, as an event from the disk would. */
static void announce(Memory *memory, const char *path, SourceType type_before)
{
	Source *source = memory->source;
	g_autofree char *above = g_path_get_dirname(path);
	Node *folder = node_at(source, above);
	Node *node = node_at(source, path);
	if (memory->ignores_case)
		node_visit_spellings(source, source->root, path + 1, node_invalidate);
	else if (node)
		node_invalidate(source, node);
	if (type_before == SOURCE_FILE && type_at(memory, path) == SOURCE_FILE)
		return; /* an edit changes no listing and no list of files */
	if (folder)
		node_invalidate_listing(source, folder);
	source->files_of = 0;
	if (source->git_answers) /* then all work may depend on the list of files */
		source_renew(source);
}

static void drop_entries_below(Memory *memory, const char *folder)
{
	g_autoptr(GPtrArray) paths = paths_below(memory, folder);
	for (guint i = 0; i < paths->len; i++)
		g_tree_remove(memory->entries, paths->pdata[i]);
}

static void put_folder_above(Memory *memory, const char *path)
{
	g_autofree char *above = g_path_get_dirname(path);
	bool is_new = !g_tree_lookup(memory->entries, above);
	if (!above[1] || (!is_new && type_at(memory, above) == SOURCE_FOLDER))
		return;
	memory_put_folder(memory, above);
	((Entry *)g_tree_lookup(memory->entries, above))->is_implied = is_new;
}

/* Whether the back end under memory has the file at `path` by another case of its name too. */
static bool has_other_spelling(const Memory *memory, const char *path)
{
	g_autofree char *other = path_in_other_case(path);
	g_auto(Probe) twin = backend_probe_from_root(memory->under, other);
	if (twin.type != SOURCE_FILE || twin.is_virtual || strcmp(other, path) == 0)
		return false;
	g_auto(Probe) file = backend_probe_from_root(memory->under, path);
	return file.stamp.inode == twin.stamp.inode;
}

/* Takes over `content`. */
static void put(Memory *memory, const char *path, SourceType type, GBytes *content)
{
	put_folder_above(memory, path);
	SourceType type_before = type_at(memory, path);
	bool is_first_edit = type_before == SOURCE_FILE && !g_tree_lookup(memory->entries, path);
	if (is_first_edit && memory->under && !memory->source->confinement.repository)
		memory->ignores_case |= has_other_spelling(memory, path);
	drop_entries_below(memory, path);
	Entry entry = { type, content, .hides_under = true };
	g_tree_insert(memory->entries, g_strdup(path), g_memdup2(&entry, sizeof(entry)));
	announce(memory, path, type_before);
}

void memory_put_folder(Memory *memory, const char *path)
{
	Entry *known = g_tree_lookup(memory->entries, path);
	if (known)
		known->is_implied = false;
	if (!path[1] || (known && known->type == SOURCE_FOLDER))
		return;
	if (type_at(memory, path) != SOURCE_FOLDER) {
		put(memory, path, SOURCE_FOLDER, NULL);
		return;
	}
	put_folder_above(memory, path);
	Entry entry = { .type = SOURCE_FOLDER };
	g_tree_insert(memory->entries, g_strdup(path), g_memdup2(&entry, sizeof(entry)));
}

void memory_put_bytes(Memory *memory, const char *path, GBytes *bytes)
{
	put(memory, path, SOURCE_FILE, g_bytes_ref(bytes));
}

void memory_put_text(Memory *memory, const char *path, const char *text)
{
	put(memory, path, SOURCE_FILE, g_bytes_new_take(g_strdup(text), strlen(text)));
}

void memory_put_link(Memory *memory, const char *path, const char *target)
{
	put(memory, path, SOURCE_LINK, g_bytes_new(target, strlen(target)));
}

void memory_remove(Memory *memory, const char *path)
{
	if (path[1] && type_at(memory, path) != SOURCE_ABSENT)
		put(memory, path, SOURCE_ABSENT, NULL);
}

bool memory_holds(const Memory *memory, const char *path)
{
	const Entry *entry = g_tree_lookup(memory->entries, path);
	return entry && entry->type == SOURCE_FILE;
}

static void drop_idle_folders_above(Memory *memory, const char *path)
{
	g_autofree char *above = g_path_get_dirname(path);
	const Entry *folder = g_tree_lookup(memory->entries, above);
	g_autoptr(GPtrArray) below =
		folder && folder->is_implied ? paths_below(memory, above) : NULL;
	if (!below || below->len > 0)
		return;
	bool was_made_up = folder->hides_under;
	g_tree_remove(memory->entries, above);
	if (was_made_up || type_at(memory, above) != SOURCE_FOLDER)
		announce(memory, above, SOURCE_FOLDER);
	drop_idle_folders_above(memory, above);
}

void memory_revert(Memory *memory, const char *path)
{
	SourceType type_before = type_at(memory, path);
	drop_entries_below(memory, path);
	g_tree_remove(memory->entries, path);
	announce(memory, path, type_before);
	drop_idle_folders_above(memory, path);
}
