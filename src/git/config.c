#include "ctxfs/git/config.h"

#include "ctxfs/base/path.h"
#include "ctxfs/base/text.h"
#include "ctxfs/git/git.h"

#include <string.h>

#define PATH_SETTINGS "^(core\\.excludesfile|include\\.path|includeif\\..*\\.path)$"

bool git_is_partial_clone(const char *repository)
{
	g_autoptr(GBytes) output =
		git_run(repository,
			GIT_ARGUMENTS("config", "--get-regexp",
				      "^(remote\\..*\\.promisor|extensions\\.partialclone)$"),
			NULL);
	return output != NULL;
}

bool git_writes_links_as_files(const char *repository)
{
	g_autoptr(GBytes) output =
		git_run(repository, GIT_ARGUMENTS("config", "--type=bool", "core.symlinks"), NULL);
	return output && g_str_has_prefix(g_bytes_get_data(output, NULL), "false");
}

/* The value in a record of "KEY<line feed>VALUE". */
static const char *value_of(const char *record)
{
	const char *end = text_find_or_end(record, '\n');
	return *end ? end + 1 : end;
}

/* Not path_resolve(): git leaves ".." to the kernel, which follows links first. */
static void add_file(GPtrArray *files, const char *folder, const char *path)
{
	char *file = *path == '/' ? g_strdup(path) : path_join(folder, path);
	if (*path && !g_ptr_array_find_with_equal_func(files, file, g_str_equal, NULL))
		g_ptr_array_add(files, file);
	else
		g_free(file);
}

static void add_usual_files(GPtrArray *files, const char *work_tree)
{
	const char *system = g_getenv("GIT_CONFIG_SYSTEM");
	const char *global = g_getenv("GIT_CONFIG_GLOBAL");
	add_file(files, work_tree, system ? system : "/etc/gitconfig");
	add_file(files, global ? work_tree : g_get_home_dir(), global ? global : ".gitconfig");
	add_file(files, g_get_user_config_dir(), "git/config");
	add_file(files, g_get_user_config_dir(), "git/ignore");
}

/* Takes pairs of records: where a setting stands, and the setting. */
static void add_named_files(GPtrArray *files, const char *work_tree, GBytes *output)
{
	g_autoptr(GPtrArray) records = git_split(output);
	for (guint i = 0; i + 1 < records->len; i += 2) {
		const char *origin = records->pdata[i];
		const char *setting = records->pdata[i + 1];
		bool is_in_file = g_str_has_prefix(origin, "file:");
		const char *file = is_in_file ? origin + strlen("file:") : "";
		add_file(files, work_tree, file);

		/* An include starts at the folder of the file that names it. */
		g_autofree char *above = g_path_get_dirname(file);
		g_autofree char *folder =
			*above == '/' ? g_strdup(above) : path_join(work_tree, above);
		add_file(files, g_str_has_prefix(setting, "include") ? folder : work_tree,
			 value_of(setting));
	}
}

GPtrArray *git_find_config_files(const char *work_tree, GError **error)
{
	g_autoptr(GBytes) origins = git_run(
		work_tree, GIT_ARGUMENTS("config", "-z", "--show-origin", "--name-only", "--list"),
		error);
	if (!origins)
		return NULL;
	g_autoptr(GBytes) paths =
		git_ask(work_tree,
			GIT_ARGUMENTS("config", "-z", "--show-origin", "--type=path",
				      "--get-regexp", PATH_SETTINGS),
			NULL, error);
	if (!paths)
		return NULL;
	GPtrArray *files = g_ptr_array_new_with_free_func(g_free);
	add_usual_files(files, work_tree);
	add_named_files(files, work_tree, origins);
	add_named_files(files, work_tree, paths);
	return files;
}

char *git_find_submodule_name(const char *repository, const char *object, const char *path)
{
	g_autoptr(GBytes) output =
		git_run(repository,
			GIT_ARGUMENTS("config", "-z", "--no-includes", "--blob", object,
				      "--get-regexp", "^submodule\\..*\\.path$"),
			NULL);
	g_autoptr(GPtrArray) records = output ? git_split(output) : g_ptr_array_new();
	for (guint i = 0; i < records->len; i++) {
		const char *name = (char *)records->pdata[i] + strlen("submodule.");
		if (strcmp(value_of(name), path) != 0)
			continue;
		g_autofree char *found = g_strndup(name, strcspn(name, "\n") - strlen(".path"));
		g_autofree char *enclosed = g_strconcat("/", found, "/", NULL);
		return strstr(enclosed, "/../") ? NULL : g_steal_pointer(&found);
	}
	return NULL;
}
