#include "work_tree.h"

#include "ctxfs/base/path.h"

#include <errno.h>
#include <string.h>

/* A folder on the way through the tracked files, which come in the order of their paths. */
typedef struct {
	const char *path; /* absolute */
	size_t length;    /* of its path from the repository, with a last slash */
	Probe probe;
} Folder;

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

/* What the work tree has for a tracked file. The listing saves a system call for each file. */
static SourceType find_type(FileList *list, const Folder *folder, Listing *listing,
			    const char *name)
{
	if (folder->probe.type != SOURCE_FOLDER)
		return folder->probe.type == SOURCE_UNREADABLE ? SOURCE_UNREADABLE : SOURCE_ABSENT;
	SourceType type = listing_type_of(listing, name);
	if (type != SOURCE_ABSENT)
		return type;
	/* The folder may be unreadable, or its file system may spell the name in another way. */
	g_autofree char *path = path_join(folder->path, name);
	g_auto(Probe) probe = list->work_tree->probe(list->work_tree, path, &folder->probe);
	return probe.type;
}

/* Brings `file` into line with the work tree, which has `type`. Returns false if it is deleted. */
static bool update_file(RepoFile *file, SourceType type)
{
	if (file->is_sparse || type == SOURCE_UNREADABLE)
		return true;
	if (file->type == SOURCE_FOLDER && (type == SOURCE_FOLDER || type == SOURCE_ABSENT))
		return true; /* a submodule without its folder is merely not checked out */
	if (type == SOURCE_LINK || file->type == SOURCE_FOLDER)
		file->type = type; /* but a link that git has checked out as a file stays a link */
	return type == SOURCE_FILE || type == SOURCE_LINK;
}

/* Goes through the files of `folder` from `next` on, and moves those that are there to `kept`. */
static void keep_present_files(FileList *list, const Folder *folder, guint *next, guint *kept)
{
	Backend *disk = list->work_tree;
	g_autoptr(Listing) listing = listing_new();
	if (folder->probe.type == SOURCE_FOLDER)
		disk->list(disk, folder->path, &folder->probe, listing);
	RepoFile *files = (RepoFile *)list->tracked->data;
	const char *first = files[*next].path;
	while (*next < list->tracked->len &&
	       strncmp(files[*next].path, first, folder->length) == 0) {
		RepoFile file = files[*next];
		const char *name = file.path + folder->length;
		const char *slash = strchr(name, '/');
		if (!slash) {
			if (update_file(&file, find_type(list, folder, listing, name)))
				files[(*kept)++] = file;
			++*next;
			continue;
		}
		g_autofree char *child_name = g_strndup(name, slash - name);
		g_autofree char *path = path_join(folder->path, child_name);
		Folder child = { path, slash + 1 - file.path, { 0 } };
		if (folder->probe.type == SOURCE_FOLDER)
			child.probe = disk->probe(disk, path, &folder->probe);
		else if (folder->probe.type == SOURCE_UNREADABLE)
			child.probe.type = SOURCE_UNREADABLE;
		keep_present_files(list, &child, next, kept);
		probe_clear(&child.probe);
	}
}

/* One listing for each folder is much quicker than `git ls-files -d`, which looks at each file. */
static void drop_deleted(FileList *list)
{
	if (list->tracked->len == 0)
		return;
	g_auto(Probe) probe = backend_probe_from_root(list->work_tree, list->git_folder);
	guint next = 0, kept = 0;
	keep_present_files(list, &(Folder){ list->git_folder, strlen(list->prefix), probe }, &next,
			   &kept);
	g_array_set_size(list->tracked, kept);
}

static bool ask_git(FileList *list, const char *work_tree, GError **error)
{
	list->git_folder = g_strdup(work_tree);
	list->search = git_start(work_tree, GIT_ARGUMENTS("ls-files", "-zo", "--exclude-standard"));
	GBytes *output = git_run(work_tree, GIT_ARGUMENTS("ls-files", "-zst"), error);
	if (!output)
		return false;
	file_list_take_tracked(list, output);
	list->drop_deleted = drop_deleted;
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
