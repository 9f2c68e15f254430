/* This is much quicker than `git ls-files -d`, which makes a system call for each file. */
#include "scan.h"

#include "ctxfs/base/path.h"

#include <pthread.h>
#include <string.h>

#define MIN_FILES_A_THREAD 8192
#define MAX_THREADS 4

/* A folder on the way through the tracked files, which come in the order of their paths. */
typedef struct {
	const char *path; /* absolute */
	size_t length;    /* of its path from the repository, with a last slash */
	Probe probe;
} Folder;

/* One thread's share of the tracked files. */
typedef struct {
	Backend *disk;
	const Folder *root;
	RepoFile *next, *end;
	GPtrArray *plain_folders;  /* absolute paths */
	GHashTable *other_folders; /* absolute path -> Listing */
	pthread_t thread;
	bool has_thread;
} Share;

static Probe probe_in(Backend *disk, const Folder *folder, const char *path)
{
	if (folder->probe.type == SOURCE_FOLDER)
		return disk->probe(disk, path, &folder->probe);
	bool is_unreadable = folder->probe.type == SOURCE_UNREADABLE;
	return (Probe){ .type = is_unreadable ? SOURCE_UNREADABLE : SOURCE_ABSENT };
}

static SourceType type_in(Backend *disk, const Folder *folder, const char *name)
{
	g_autofree char *path = path_join(folder->path, name);
	g_auto(Probe) probe = probe_in(disk, folder, path);
	return probe.type;
}

/* The type of `file`, given that the work tree has `found`; SOURCE_ABSENT if it is deleted. */
static SourceType present_type(const RepoFile *file, SourceType found)
{
	if (file->is_sparse || found == SOURCE_UNREADABLE)
		return file->type;
	if (file->type == SOURCE_FOLDER) /* a submodule without a folder is only not checked out */
		return found == SOURCE_FILE || found == SOURCE_LINK ? found : SOURCE_FOLDER;
	if (found == SOURCE_FILE) /* git may have checked a link out as a file */
		return file->type;
	return found == SOURCE_LINK ? SOURCE_LINK : SOURCE_ABSENT;
}

/* Goes through the next files for as long as they are below `folder`. Returns whether any is left.
 */
static bool scan_folder(Share *share, const Folder *folder)
{
	g_autoptr(Listing) listing = listing_new();
	if (folder->probe.type == SOURCE_FOLDER)
		share->disk->list(share->disk, folder->path, &folder->probe, listing);
	const char *first = share->next->path;
	guint tracked_entries = 0;
	bool has_files = false;
	while (share->next < share->end && strncmp(share->next->path, first, folder->length) == 0) {
		RepoFile *file = share->next;
		const char *name = file->path + folder->length;
		const char *slash = strchr(name, '/');
		if (slash) {
			g_autofree char *path =
				g_strdup_printf("%s/%.*s", folder->path[1] ? folder->path : "",
						(int)(slash - name), name);
			g_auto(Probe) probe = probe_in(share->disk, folder, path);
			bool is_left = scan_folder(
				share, &(Folder){ path, slash + 1 - file->path, probe });
			tracked_entries += is_left && listing_type_of(listing, path_name(path));
			has_files |= is_left;
			continue;
		}
		SourceType found = listing_type_of(listing, name);
		tracked_entries += found == file->type;
		if (found ==
		    SOURCE_ABSENT) /* a listing can fail, or spell the name in another way */
			found = type_in(share->disk, folder, name);
		file->type = present_type(file, found);
		has_files |= file->type != SOURCE_ABSENT;
		share->next++;
	}
	if (folder->probe.type != SOURCE_FOLDER)
		return has_files;
	if (!listing->error && tracked_entries == listing->entries->len)
		g_ptr_array_add(share->plain_folders, g_strdup(folder->path));
	else
		g_hash_table_insert(share->other_folders, g_strdup(folder->path),
				    listing_ref(listing));
	return has_files;
}

static void *scan_share(void *data)
{
	Share *share = data;
	scan_folder(share, share->root);
	return NULL;
}

/* Adds the entries of `folders` that git does not track. Returns false if they are not all known.
 */
static bool find_others(const FileList *list, GHashTable *folders, GPtrArray *others)
{
	GHashTableIter each;
	g_hash_table_iter_init(&each, folders);
	for (void *folder, *value; g_hash_table_iter_next(&each, &folder, &value);) {
		const Listing *listing = value;
		if (listing->error)
			return false;
		for (guint i = 0; i < listing->entries->len; i++) {
			const char *name = g_array_index(listing->entries, ListingEntry, i).name;
			g_autofree char *path = path_join(folder, name);
			const char *relative = path_below(list->repository, path);
			if (strcmp(name, ".git") != 0 && !file_list_find_tracked(list, relative) &&
			    !file_list_tracks_below(list, relative))
				g_ptr_array_add(others,
						g_strdup(path_below(list->git_folder, path)));
		}
	}
	return true;
}

static void scan_shares(Share *shares, size_t count)
{
	for (size_t i = 1; i < count; i++)
		shares[i].has_thread =
			pthread_create(&shares[i].thread, NULL, scan_share, &shares[i]) == 0;
	for (size_t i = 0; i < count; i++) {
		if (shares[i].has_thread)
			pthread_join(shares[i].thread, NULL);
		else
			scan_share(&shares[i]);
	}
}

GPtrArray *scan_work_tree(FileList *list)
{
	Backend *disk = list->work_tree;
	RepoFile *files = (RepoFile *)list->tracked->data;
	size_t length = list->tracked->len;
	if (length == 0)
		return NULL;
	g_auto(Probe) probe = backend_probe_from_root(disk, list->git_folder);
	Folder root = { list->git_folder, strlen(list->prefix), probe };
	Share shares[MAX_THREADS];
	size_t count = CLAMP(length / MIN_FILES_A_THREAD, 1, MAX_THREADS);
	for (size_t i = 0; i < count; i++)
		shares[i] = (Share){
			.disk = disk,
			.root = &root,
			.next = files + length * i / count,
			.end = files + length * (i + 1) / count,
			.plain_folders = g_ptr_array_new_with_free_func(g_free),
			.other_folders = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
							       (GDestroyNotify)listing_unref),
		};
	scan_shares(shares, count);
	files_drop_absent(list->tracked);

	/* Where letter case does not count, a listing does not tell which names lead to a file. */
	bool is_known = type_in(disk, &root, ".GIT") == SOURCE_ABSENT;
	g_autoptr(GPtrArray) others = g_ptr_array_new_with_free_func(g_free);
	for (size_t i = 0; i < count; i++) {
		g_autoptr(GPtrArray) plain = shares[i].plain_folders;
		g_autoptr(GHashTable) other = shares[i].other_folders;
		is_known = is_known && find_others(list, other, others);
		while (is_known && plain->len > 0)
			g_hash_table_add(list->plain_folders,
					 g_ptr_array_steal_index(plain, plain->len - 1));
	}
	return is_known ? g_steal_pointer(&others) : NULL;
}
