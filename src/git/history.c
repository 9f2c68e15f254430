#include "ctxfs/git/history.h"

#include "ctxfs/git/git.h"
#include "ctxfs/git/objects.h"

#include <stdlib.h>
#include <string.h>

#define MAX_COMMITS "1000" /* first parents only */

enum {
	RECENT_COMMITS = 16,  /* that are all looked at */
	CHANCE_TIMES_AGE = 6, /* of an older one: so about 4 are chosen each time the age doubles */
	MAX_TREE_BYTES = 32 << 20, /* of all trees together */
};

/* One version of a folder. */
typedef struct {
	GBytes *bytes;      /* records of "MODE NAME", a NUL, and an object's name in binary */
	GPtrArray *records; /* in git's order */
} Tree;

struct GitHistory {
	char *repository;
	GitObjects *objects;
	GitJob *commits_job; /* from git_history_prepare() until the commits are needed */
	GPtrArray *roots;  /* the name of each commit's tree, the latest first; NULL until needed */
	GHashTable *trees; /* by name */
	GHashTable *versions; /* a path -> what list_versions() gives */
	size_t hash_bytes;    /* the length of an object's name in binary */
	size_t tree_bytes;    /* read so far */
	HistoryGap gap;
};

static void tree_free(void *data)
{
	Tree *tree = data;
	g_ptr_array_unref(tree->records);
	g_bytes_unref(tree->bytes);
	g_free(tree);
}

/*
 * The choice goes by a commit's name, which is as good as random. So a commit that has dropped out
 * never comes back, and no new commit brings a finding about an old path.
 */
static bool is_chosen(const char *commit, guint age)
{
	guint64 lot = 0;
	for (int i = 0; i < 8; i++)
		lot = lot * 16 + g_ascii_xdigit_value(commit[i]);
	return age < RECENT_COMMITS || (lot * age >> 32) < CHANCE_TIMES_AGE;
}

static void choose_commits(GitHistory *history, const char *lines)
{
	guint age = 0;
	for (const char *end; (end = strchr(lines, '\n')); lines = end + 1, age++) {
		int length = (int)(end - lines);
		history->hash_bytes = length / 2;
		if (is_chosen(lines, age) || !end[1])
			g_ptr_array_add(history->roots,
					g_strdup_printf("%.*s^{tree}", length, lines));
	}
}

GitHistory *git_history_new(const char *repository)
{
	GitHistory *history = g_new0(GitHistory, 1);
	history->objects = git_objects_new(repository);
	history->repository = g_strdup(repository);
	history->trees = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, tree_free);
	history->versions = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
						  (GDestroyNotify)g_array_unref);
	return history;
}

void git_history_prepare(GitHistory *history)
{
	if (history->roots || history->commits_job)
		return;
	history->commits_job =
		git_start(history->repository, GIT_ARGUMENTS("rev-list", "--first-parent", "-n",
							     MAX_COMMITS, "HEAD", "--"));
}

static void list_commits(GitHistory *history)
{
	git_history_prepare(history);
	history->roots = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GBytes) shallow = git_run(
		history->repository, GIT_ARGUMENTS("rev-parse", "--is-shallow-repository"), NULL);
	/* This fails before the first commit. */
	g_autoptr(GBytes) commits = git_finish(g_steal_pointer(&history->commits_job), NULL);
	if (shallow && g_str_has_prefix(g_bytes_get_data(shallow, NULL), "true"))
		history->gap = HISTORY_SHALLOW;
	if (commits)
		choose_commits(history, g_bytes_get_data(commits, NULL));
	git_objects_announce(history->objects, history->roots);
}

void git_history_free(GitHistory *history)
{
	g_clear_pointer(&history->commits_job, git_abandon);
	g_hash_table_unref(history->versions);
	g_hash_table_unref(history->trees);
	g_clear_pointer(&history->roots, g_ptr_array_unref);
	g_free(history->repository);
	git_objects_free(history->objects);
	g_free(history);
}

/* Takes over `bytes`. */
static Tree *tree_new(GBytes *bytes, size_t hash_bytes)
{
	Tree *tree = g_new(Tree, 1);
	*tree = (Tree){ bytes, g_ptr_array_new() };
	size_t size = 0;
	const char *record = g_bytes_get_data(bytes, &size);
	while (size > 0) {
		size_t length = strnlen(record, size) + 1 + hash_bytes;
		if (length > size || !strchr(record, ' '))
			break;
		g_ptr_array_add(tree->records, (char *)record);
		record += length;
		size -= length;
	}
	return tree;
}

static const Tree *load_tree(GitHistory *history, const char *name)
{
	Tree *tree = g_hash_table_lookup(history->trees, name);
	if (tree || history->tree_bytes == MAX_TREE_BYTES)
		return tree;
	g_autoptr(GError) error = NULL;
	GBytes *bytes = git_objects_read_tree(history->objects, name,
					      MAX_TREE_BYTES - history->tree_bytes, &error);
	if (!bytes) { /* each further failure would cost a new process */
		history->tree_bytes = MAX_TREE_BYTES;
		if (g_error_matches(error, GIT_OBJECTS_ERROR, GIT_OBJECTS_NOT_FETCHED))
			history->gap = HISTORY_PARTIAL;
		return NULL;
	}
	history->tree_bytes += g_bytes_get_size(bytes);
	tree = tree_new(bytes, history->hash_bytes);
	g_hash_table_insert(history->trees, g_strdup(name), tree);
	return tree;
}

/* Some old tools wrote the mode with a zero in front. */
static bool is_folder(const char *record)
{
	return record[strspn(record, "0")] == '4';
}

/* Git sorts by name, as if that of a folder ended in a slash. So does `wanted`. */
static int compare_with_record(const void *wanted, const void *element)
{
	const char *record = *(const char *const *)element;
	const char *name = strchr(record, ' ') + 1;
	size_t length = strlen(name);
	int order = strncmp(wanted, name, length);
	return order ? order : strcmp((const char *)wanted + length, is_folder(record) ? "/" : "");
}

static const char *search_tree(const Tree *tree, const char *wanted)
{
	const GPtrArray *records = tree->records;
	const char *const *found = records->len
					   ? bsearch(wanted, records->pdata, records->len,
						     sizeof(*records->pdata), compare_with_record)
					   : NULL;
	return found ? *found : NULL;
}

static const char *find_record(const Tree *tree, const char *name)
{
	const char *record = search_tree(tree, name);
	g_autofree char *as_folder = record ? NULL : g_strconcat(name, "/", NULL);
	return record ? record : search_tree(tree, as_folder);
}

/* The entry `name` of the tree `folder`, in `commit`. */
static PastFile find_entry(GitHistory *history, guint commit, const char *folder, const char *name)
{
	static const char digits[] = "0123456789abcdef";
	const Tree *tree = load_tree(history, folder);
	const char *record = tree ? find_record(tree, name) : NULL;
	PastFile file = { .is_folder = record && is_folder(record), .commit = commit };
	const guchar *hash = record ? (const guchar *)record + strlen(record) + 1 : NULL;
	for (size_t i = 0; hash && i < MIN(history->hash_bytes, sizeof(file.object) / 2); i++) {
		file.object[2 * i] = digits[hash[i] / 16];
		file.object[2 * i + 1] = digits[hash[i] % 16];
	}
	return file;
}

PastFile git_history_find_at(GitHistory *history, guint commit, const char *path)
{
	g_auto(GStrv) parts = g_strsplit(path, "/", -1);
	PastFile file = find_entry(history, commit, history->roots->pdata[commit], parts[0]);
	for (char **part = parts + 1; *part; part++)
		file = file.is_folder ? find_entry(history, commit, file.object, *part)
				      : (PastFile){ 0 };
	return file;
}

static void add_version(GArray *versions, PastFile file)
{
	const char *later =
		versions->len ? g_array_index(versions, PastFile, versions->len - 1).object : "";
	if (*file.object && strcmp(file.object, later) != 0)
		g_array_append_val(versions, file);
}

/* Asks git at once for each of `folders`, which are PastFiles, that has not been read. */
static void announce(GitHistory *history, const GArray *folders)
{
	g_autoptr(GPtrArray) names = g_ptr_array_new();
	for (guint i = 0; i < folders->len && history->tree_bytes < MAX_TREE_BYTES; i++) {
		PastFile *folder = &g_array_index(folders, PastFile, i);
		if (folder->is_folder && !g_hash_table_contains(history->trees, folder->object) &&
		    !g_ptr_array_find_with_equal_func(names, folder->object, g_str_equal, NULL))
			g_ptr_array_add(names, folder->object);
	}
	git_objects_announce(history->objects, names);
}

/* The PastFiles of `path`, the latest first. Most folders have few, or none. */
static const GArray *list_versions(GitHistory *history, const char *path)
{
	GArray *versions = g_hash_table_lookup(history->versions, path);
	if (versions)
		return versions;
	versions = g_array_new(FALSE, FALSE, sizeof(PastFile));
	g_hash_table_insert(history->versions, g_strdup(path), versions);
	const char *slash = strrchr(path, '/');
	if (!slash) {
		for (guint i = 0; i < history->roots->len; i++)
			add_version(versions,
				    find_entry(history, i, history->roots->pdata[i], path));
		return versions;
	}
	g_autofree char *parent = g_strndup(path, slash - path);
	const GArray *folders = list_versions(history, parent);
	announce(history, folders);
	for (guint i = 0; i < folders->len; i++) {
		const PastFile *folder = &g_array_index(folders, PastFile, i);
		if (folder->is_folder)
			add_version(versions,
				    find_entry(history, folder->commit, folder->object, slash + 1));
	}
	return versions;
}

PastFile git_history_find(GitHistory *history, const char *path)
{
	if (!history->roots)
		list_commits(history);
	const GArray *versions = list_versions(history, path);
	return versions->len ? g_array_index(versions, PastFile, 0) : (PastFile){ 0 };
}

GBytes *git_history_read(GitHistory *history, const PastFile *file, size_t max_bytes)
{
	if (!*file->object || file->is_folder)
		return NULL;
	return git_objects_read(history->objects, file->object, max_bytes, NULL);
}

HistoryGap git_history_gap(const GitHistory *history)
{
	return history->gap;
}
