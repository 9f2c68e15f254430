#include "ctxfs/git/renames.h"

#include "ctxfs/git/git.h"

#include <string.h>

#define MAX_FILES_HASHED 1000 /* they go on one command line */

/* The removed files that have not been paired yet, by some key; NULL where several have one key. */
static GHashTable *index_by(const MoveQuery *query, GHashTable *moves,
			    char *(*key_of)(const RepoFile *))
{
	g_autoptr(GHashTable) paired = g_hash_table_new(NULL, NULL);
	GHashTableIter each;
	g_hash_table_iter_init(&each, moves);
	for (void *file; g_hash_table_iter_next(&each, NULL, &file);)
		g_hash_table_add(paired, file);

	GHashTable *index = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	for (guint i = 0; i < query->removed->len; i++) {
		RepoFile *file = query->removed->pdata[i];
		if (g_hash_table_contains(paired, file))
			continue;
		char *key = key_of(file);
		g_hash_table_insert(index, key, g_hash_table_contains(index, key) ? NULL : file);
	}
	return index;
}

static void pair(GHashTable *moves, const RepoFile *added, GHashTable *index, const char *key)
{
	RepoFile *removed = g_hash_table_lookup(index, key);
	if (removed && added && !g_hash_table_contains(moves, added)) {
		g_hash_table_insert(moves, (void *)added, removed);
		g_hash_table_remove(index, key);
	}
}

static char *path_of(const RepoFile *file)
{
	return g_strdup(file->path);
}

static char *object_of(const RepoFile *file)
{
	return g_strndup(file->object, strcspn(file->object, " \t"));
}

/*
 * Git compares objects alone here: to compare with the work tree it would run the repository's
 * filters.
 */
static GBytes *ask_git(const MoveQuery *query)
{
#define RENAMES                                                                                    \
	"-z", "-M", "--diff-filter=R", "--name-status", "--no-ext-diff", "--no-textconv",          \
		"--end-of-options"
	if (query->after)
		return git_run(query->repository,
			       GIT_ARGUMENTS("diff-tree", "-r", RENAMES, query->before,
					     query->after, "--"),
			       NULL);
	return git_run(query->repository,
		       GIT_ARGUMENTS("diff-index", "--cached", RENAMES, query->before, "--"), NULL);
}

static void pair_as_git_does(const MoveQuery *query, GHashTable *moves)
{
	g_autoptr(GBytes) output = ask_git(query);
	if (!output)
		return;
	g_autoptr(GHashTable) removed = index_by(query, moves, path_of);
	g_autoptr(GHashTable) added = g_hash_table_new(g_str_hash, g_str_equal);
	for (guint i = 0; i < query->added->len; i++)
		g_hash_table_insert(added, (char *)((RepoFile *)query->added->pdata[i])->path,
				    query->added->pdata[i]);

	size_t size = 0;
	const char *status = g_bytes_get_data(output, &size);
	for (const char *end = status + size; status < end;) {
		const char *from = status + strlen(status) + 1;
		const char *to = from + strlen(from) + 1;
		pair(moves, g_hash_table_lookup(added, to), removed, from);
		status = to + strlen(to) + 1;
	}
}

static void pair_by_content(const MoveQuery *query, const GPtrArray *unpaired, GHashTable *moves)
{
	g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
	g_strv_builder_add_many(builder, "hash-object", "--no-filters", "--", NULL);
	for (guint i = 0; i < MIN(unpaired->len, MAX_FILES_HASHED); i++)
		g_strv_builder_add(builder, ((RepoFile *)unpaired->pdata[i])->path);
	g_auto(GStrv) arguments = g_strv_builder_end(builder);
	g_autoptr(GBytes) output = git_run(query->repository, (const char *const *)arguments, NULL);
	if (!output)
		return;

	g_autoptr(GHashTable) removed = index_by(query, moves, object_of);
	g_auto(GStrv) objects = g_strsplit(g_bytes_get_data(output, NULL), "\n", -1);
	for (guint i = 0; i < unpaired->len && objects[i]; i++)
		pair(moves, unpaired->pdata[i], removed, objects[i]);
}

GHashTable *moves_find(const MoveQuery *query)
{
	GHashTable *moves = g_hash_table_new(NULL, NULL);
	if (query->removed->len == 0 || query->added->len == 0)
		return moves;
	pair_as_git_does(query, moves);

	/* Git knows nothing of a file that was moved with plain `mv`. */
	g_autoptr(GPtrArray) unpaired = g_ptr_array_new();
	for (guint i = 0; !query->after && i < query->added->len; i++) {
		RepoFile *file = query->added->pdata[i];
		if (file->type == SOURCE_FILE && !file->is_sparse &&
		    !g_hash_table_contains(moves, file))
			g_ptr_array_add(unpaired, file);
	}
	if (unpaired->len > 0)
		pair_by_content(query, unpaired, moves);
	return moves;
}
