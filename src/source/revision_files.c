#include "revision_files.h"

#include "ctxfs/base/error.h"
#include "ctxfs/base/path.h"
#include "ctxfs/git/config.h"
#include "ctxfs/git/index.h"
#include "work_tree.h"

#include <string.h>

static bool read_tree(FileList *list, const char *git_folder, const char *revision, GError **error)
{
	list->git_folder = g_strdup(git_folder);
	list->revision = g_strdup(revision);
	g_autofree char *tree = g_strconcat(revision, "^{tree}", NULL);
	g_autoptr(GError) failure = NULL;
	GBytes *output = git_run(git_folder, GIT_ARGUMENTS("ls-tree", "-zr", "--", tree), &failure);
	if (!output)
		return error_set(
			error, "cannot read revision '%s' (%s)%s", revision, failure->message,
			git_is_partial_clone(git_folder)
				? "; if this partial clone lacks it, run: " GIT_FETCH_ALL_OBJECTS
				: "");
	file_list_take_tracked(list, output);
	return true;
}

/* A file that `git add -N` has announced stands in the index as an empty one. */
static bool drop_announced(FileList *list, GError **error)
{
	RepoFile *files = (RepoFile *)list->tracked->data;
	g_autoptr(GHashTable) staged = NULL;
	guint kept = 0;
	for (guint i = 0; i < list->tracked->len; i++) {
		bool is_empty = git_is_empty_blob(files[i].object);
		if (is_empty && !staged) {
			staged = git_list_staged(list->git_folder, error);
			if (!staged)
				return false;
		}
		if (!is_empty || g_hash_table_contains(staged, files[i].path))
			files[kept++] = files[i];
	}
	g_array_set_size(list->tracked, kept);
	return true;
}

static bool read_index(FileList *list, GError **error)
{
	list->git_folder = g_strdup(list->repository);
	list->revision = g_strdup("");
	g_autoptr(GBytes) output =
		git_run(list->git_folder, GIT_ARGUMENTS("ls-files", "-zst"), error);
	if (!output) {
		g_prefix_error(error, "cannot read the index: ");
		return false;
	}
	g_autoptr(GPtrArray) records = git_split(output);
	for (guint i = 0; i < records->len; i++) {
		char *record = records->pdata[i];
		if (*record == 'M')
			return error_set(error,
					 "the index has a conflict in '%s'; resolve and stage it",
					 strchr(record, '\t') + 1);
	}
	file_list_take_tracked(list, g_steal_pointer(&output));

	/* All is read from git, so a sparse checkout leaves nothing out. */
	list->is_sparse = false;
	for (guint i = 0; i < list->tracked->len; i++)
		g_array_index(list->tracked, RepoFile, i).is_sparse = false;
	return drop_announced(list, error);
}

/* Adds the git directories in which `parent` may keep `submodule`, also after it was removed. */
static void add_git_dirs(GPtrArray *folders, const FileList *parent, const RepoFile *submodule)
{
	g_autofree char *path = g_strconcat(parent->prefix, ".gitmodules", NULL);
	const RepoFile *gitmodules = file_list_find_tracked(parent, path);
	g_autofree char *name =
		gitmodules ? git_find_submodule_name(parent->git_folder, gitmodules->object,
						     submodule->path + strlen(parent->prefix))
			   : NULL;
	g_autoptr(GBytes) output =
		name ? git_run(parent->git_folder,
			       GIT_ARGUMENTS("rev-parse", "--git-dir", "--git-common-dir"), NULL)
		     : NULL;
	g_auto(GStrv) lines = g_strsplit(output ? g_bytes_get_data(output, NULL) : "", "\n", -1);
	for (char **line = lines; *line && **line; line++) {
		g_autofree char *git_dir = path_resolve(parent->git_folder, *line);
		g_autofree char *folder = g_build_filename(git_dir, "modules", name, NULL);
		g_autofree char *head = path_join(folder, "HEAD");
		if (g_file_test(head, G_FILE_TEST_EXISTS))
			g_ptr_array_add(folders, g_steal_pointer(&folder));
	}
}

/* Any other failure of git is left for the listing to report. */
static bool lacks_commit(const char *git_folder, const char *object)
{
	g_autofree char *commit = g_strconcat(object, "^{commit}", NULL);
	g_autoptr(GBytes) output = git_ask(
		git_folder, GIT_ARGUMENTS("rev-parse", "-q", "--verify", commit), NULL, NULL);
	return output && g_bytes_get_size(output) == 0;
}

/* `clone` is a clone of the submodule that lacks its commit, or NULL. */
static char *make_fetch_command(const FileList *parent, const RepoFile *submodule,
				const char *clone)
{
	if (clone) {
		g_autofree char *relative = path_relative(parent->repository, clone);
		g_autofree char *folder = shell_word(relative);
		return g_strdup_printf("git -C %s fetch origin %s", folder, submodule->object);
	}
	g_autofree char *update = work_tree_fetch_command(parent, submodule);
	g_autofree char *root = path_join(parent->repository, submodule->path);
	g_autoptr(GBytes) entry =
		git_run(parent->repository,
			GIT_ARGUMENTS("--literal-pathspecs", "ls-files", "-zs", "--", root), NULL);
	if (*parent->prefix || !entry || g_str_has_prefix(g_bytes_get_data(entry, NULL), "16"))
		return g_steal_pointer(&update);
	/* Git fetches only the submodules that the present commit has. */
	g_autofree char *revision = shell_word(parent->revision);
	return g_strdup_printf("git checkout --detach %s && %s && git checkout -", revision,
			       update);
}

static Submodule open_submodule(FileList *parent, const RepoFile *submodule)
{
	g_autoptr(GPtrArray) clones = g_ptr_array_new_with_free_func(g_free);
	char *root = work_tree_find_submodule(parent->work_tree, parent, submodule);
	if (root)
		g_ptr_array_add(clones, root);
	const char *found = root && !lacks_commit(root, submodule->object) ? root : NULL;
	if (!found)
		add_git_dirs(clones, parent, submodule);
	for (guint i = root ? 1 : 0; !found && i < clones->len; i++)
		if (!lacks_commit(clones->pdata[i], submodule->object))
			found = clones->pdata[i];
	if (!found)
		return (Submodule){ .fetch_command = make_fetch_command(
					    parent, submodule,
					    clones->len ? clones->pdata[0] : NULL) };

	FileList *list = file_list_new_below(parent, submodule);
	if (!read_tree(list, found, submodule->object, &list->error))
		g_prefix_error(&list->error, "in the submodule '%s': ", submodule->path);
	return (Submodule){ .files = list };
}

FileList *revision_list_files(Backend *disk, const char *repository, const char *revision,
			      GError **error)
{
	g_autoptr(FileList) list = file_list_new(repository);
	list->work_tree = disk;
	list->open_submodule = open_submodule;
	bool is_read =
		revision ? read_tree(list, repository, revision, error) : read_index(list, error);
	return is_read ? g_steal_pointer(&list) : NULL;
}
