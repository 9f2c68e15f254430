#include "work_tree.h"

#include "ctxfs/base/path.h"
#include "scan.h"

#include <string.h>

/* Git tries each of them on every entry that it meets, so it is quicker without a long list. */
#define MAX_PATHSPECS 200

/* Without git, every file below `folder` counts. */
static void add_all_files(FileList *list, const char *folder, const Probe *probe)
{
	Backend *disk = list->work_tree;
	if (probe->type != SOURCE_FOLDER)
		return;
	g_autoptr(Listing) listing = listing_new();
	disk->list(disk, folder, probe, listing);
	for (guint i = 0; i < listing->entries->len; i++) {
		const ListingEntry *entry = &g_array_index(listing->entries, ListingEntry, i);
		g_autofree char *path = path_join(folder, entry->name);
		file_list_add_untracked(list, path_below(list->repository, path), entry->type);
		if (entry->type == SOURCE_FOLDER && strcmp(entry->name, ".git") != 0) {
			g_auto(Probe) child = disk->probe(disk, path, probe);
			add_all_files(list, path, &child);
		}
	}
}

/* If git fails here, it will say why when it searches. */
static void drop_ignored(const FileList *list, GPtrArray *paths)
{
	g_autoptr(GList) questions = NULL;
	for (guint i = paths->len; i-- > 0;)
		questions = g_list_prepend(questions, paths->pdata[i]);
	g_autoptr(GHashTable) ignored = git_find_ignored(list->git_folder, questions, NULL);
	for (guint i = paths->len; ignored && i-- > 0;)
		if (g_hash_table_contains(ignored, paths->pdata[i]))
			g_ptr_array_remove_index_fast(paths, i);
}

/* The scan has read every tracked folder, so git need only search among the other entries. */
static void scan(FileList *list)
{
	g_autoptr(GPtrArray) others = scan_work_tree(list);
	if (!list->needs_search)
		return;
	/* Only the search knows the .gitignore files that a sparse checkout leaves out. */
	if (others && others->len > MAX_PATHSPECS && !list->is_sparse)
		drop_ignored(list, others);
	if (others && others->len == 0)
		list->needs_search = false;
	else
		file_list_start_search(list,
				       others && others->len <= MAX_PATHSPECS ? others : NULL);
}

static bool ask_git(FileList *list, const char *work_tree, GError **error)
{
	list->git_folder = g_strdup(work_tree);
	GBytes *output = git_run(work_tree, GIT_ARGUMENTS("ls-files", "-zst"), error);
	if (!output)
		return false;
	file_list_take_tracked(list, output);
	list->needs_search = true;
	list->scan = scan;
	return true;
}

char *shell_word(const char *word)
{
	static const char plain[] = G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "/._-+@";
	return word[strspn(word, plain)] ? g_shell_quote(word) : g_strdup(word);
}

static char *make_fetch_command(const FileList *parent, const RepoFile *submodule,
				const char *option)
{
	g_autofree char *folder = shell_word(parent->prefix);
	g_autofree char *path = shell_word(submodule->path + strlen(parent->prefix));
	return g_strdup_printf("git%s%s submodule update --init --recursive %s -- %s",
			       *folder ? " -C " : "", folder, option, path);
}

char *work_tree_fetch_command(const FileList *parent, const RepoFile *submodule)
{
	return make_fetch_command(parent, submodule, "--checkout");
}

char *work_tree_find_submodule(Backend *disk, const FileList *parent, const RepoFile *submodule)
{
	g_autofree char *root = path_join(parent->repository, submodule->path);
	g_autofree char *dot_git = path_join(root, ".git");
	g_auto(Probe) probe = backend_probe_from_root(disk, dot_git);
	if (probe.type ==
	    SOURCE_FOLDER) { /* git passes over an empty one, and finds the parent's */
		g_autofree char *head = path_join(dot_git, "HEAD");
		probe = disk->probe(disk, head, &probe);
	}
	return probe.type == SOURCE_FILE || probe.type == SOURCE_LINK ? g_steal_pointer(&root)
								      : NULL;
}

static Submodule open_submodule(FileList *parent, const RepoFile *submodule)
{
	g_autofree char *root = work_tree_find_submodule(parent->work_tree, parent, submodule);
	if (!root)
		return (Submodule){ .fetch_command = work_tree_fetch_command(parent, submodule) };
	g_autoptr(FileList) list = file_list_new_below(parent, submodule);
	if (ask_git(list, root, &list->error) && list->tracked->len == 0) /* cloned, and no more */
		return (Submodule){ .fetch_command = make_fetch_command(parent, submodule,
									"--checkout --force") };
	file_list_await_search(list);
	return (Submodule){ .files = g_steal_pointer(&list) };
}

FileList *work_tree_list_files(Backend *backend, const GitLayout *layout, GError **error)
{
	g_autoptr(FileList) list = file_list_new(layout->work_tree);
	list->work_tree = backend;
	list->open_submodule = open_submodule;
	if (layout->git_dir)
		return ask_git(list, layout->work_tree, error) ? g_steal_pointer(&list) : NULL;
	g_auto(Probe) root = backend_probe_from_root(backend, layout->work_tree);
	add_all_files(list, layout->work_tree, &root);
	file_list_sort_untracked(list);
	return g_steal_pointer(&list);
}
