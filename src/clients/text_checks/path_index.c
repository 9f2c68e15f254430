#include "path_index.h"

#include "ctxfs/base/path.h"

#include <string.h>

struct PathIndex {
	GHashTable *by_name; /* a last part -> GSList of IndexedPath */
	GStringChunk *folders;
};

static void add(PathIndex *index, IndexedPath path)
{
	const char *name = path_name(path.path);
	GSList *others = g_hash_table_lookup(index->by_name, name);
	g_hash_table_insert(index->by_name, (char *)name,
			    g_slist_prepend(others, g_memdup2(&path, sizeof(path))));
}

/* Adds the folders of `path` that the `previous` one, in sorted order, is not in. */
static void add_folders(PathIndex *index, const char *path, const char *previous)
{
	size_t shared = 0;
	while (path[shared] && path[shared] == previous[shared])
		shared++;
	for (const char *slash = path + shared; (slash = strchr(slash, '/')); slash++)
		add(index,
		    (IndexedPath){ g_string_chunk_insert_len(index->folders, path, slash - path),
				   .is_folder = true });
}

static void add_files(PathIndex *index, FileList *list, const char *previous)
{
	g_autoptr(GPtrArray) files = file_list_present(list, NULL);
	for (guint i = 0; files && i < files->len; i++) {
		const RepoFile *file = files->pdata[i];
		add_folders(index, file->path, previous);
		previous = file->path;
		bool is_submodule = file->type == SOURCE_FOLDER;
		add(index, (IndexedPath){ file->path, file->object, is_submodule });
		FileList *inner = is_submodule ? file_list_of_submodule(list, file) : NULL;
		g_autofree char *folder = inner ? g_strconcat(file->path, "/", NULL) : NULL;
		if (inner)
			add_files(index, inner, folder);
	}
}

static void *index_new(void *files)
{
	PathIndex *index = g_new(PathIndex, 1);
	*index = (PathIndex){ g_hash_table_new(g_str_hash, g_str_equal), g_string_chunk_new(4096) };
	add_files(index, files, "");
	return index;
}

static void index_free(void *data)
{
	PathIndex *index = data;
	GHashTableIter lists;
	g_hash_table_iter_init(&lists, index->by_name);
	for (void *list; g_hash_table_iter_next(&lists, NULL, &list);)
		g_slist_free_full(list, g_free);
	g_hash_table_unref(index->by_name);
	g_string_chunk_free(index->folders);
	g_free(index);
}

const PathIndex *path_index_of(FileList *files)
{
	static const Derivation index = { index_new, index_free };
	return file_list_derive(files, &index);
}

const GSList *path_index_named(const PathIndex *index, const char *name)
{
	return g_hash_table_lookup(index->by_name, name);
}

bool path_ends_with_parts(const char *path, const char *end)
{
	size_t length = strlen(path);
	size_t wanted = strlen(end);
	return length > wanted && path[length - wanted - 1] == '/' &&
	       strcmp(path + length - wanted, end) == 0;
}

bool paths_differ_by_middle(const char *one, const char *other)
{
	bool is_shorter = strlen(one) < strlen(other);
	const char *few = is_shorter ? one : other;
	const char *many = is_shorter ? other : one;
	size_t first = strcspn(few, "/");
	if (!few[first] || strncmp(few, many, first + 1) != 0 ||
	    strcmp(path_name(few), path_name(many)) != 0)
		return false;
	for (const char *slash; (slash = strchr(many, '/')); many = slash + 1)
		if (strncmp(few, many, slash + 1 - many) == 0)
			few += slash + 1 - many;
	return !strchr(few, '/');
}
