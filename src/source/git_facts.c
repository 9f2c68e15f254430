/* What git says of single paths. */
#include "ctxfs/base/path.h"
#include "ctxfs/git/git.h"
#include "git_inputs.h"

#include <string.h>

/* A git command that prints its path for "yes", and nothing for "no". */
typedef GBytes *(*PathQuestion)(const char *work_tree, const char *path, GError **error);

static GBytes *ask_if_ignored(const char *work_tree, const char *path, GError **error)
{
	return git_ask(work_tree, GIT_ARGUMENTS("check-ignore", "--", path), NULL, error);
}

static GBytes *ask_if_tracked(const char *work_tree, const char *path, GError **error)
{
	return git_run(work_tree, GIT_ARGUMENTS("--literal-pathspecs", "ls-files", "--", path),
		       error);
}

static GitLayout layout_above(Source *source, const char *path)
{
	g_autofree char *folder = g_path_get_dirname(path);
	return git_layout_find(source, folder);
}

/* One question stands for both, since they read the same files. */
static bool git_answers(Source *source, Node *node)
{
	g_auto(GitLayout) layout = layout_above(source, node->file.path);
	g_autoptr(GBytes) output = ask_if_ignored(layout.work_tree, node->file.path, NULL);
	return output != NULL;
}

/* Sets `answer` to what git has said of `path`. False unless the source has kept that. */
static bool recall(const Source *source, const char *topic, const char *path, bool *answer)
{
	g_autofree char *key = g_strconcat(topic, ":", path, NULL);
	void *value = NULL;
	bool is_kept = source->git_answers &&
		       g_hash_table_lookup_extended(source->git_answers, key, NULL, &value);
	*answer = value != NULL;
	return is_kept;
}

static void keep(Source *source, const char *topic, const char *path, bool answer)
{
	if (source->git_answers)
		g_hash_table_insert(source->git_answers, g_strconcat(topic, ":", path, NULL),
				    GINT_TO_POINTER(answer));
}

static bool ask(Source *source, const char *topic, PathQuestion question, const char *path)
{
	g_auto(GitLayout) layout = layout_above(source, path);
	g_autofree char *folder = g_path_get_dirname(path);
	if (!layout.git_dir || strcmp(source_find_any(source, folder)->path, folder) != 0)
		return false; /* git knows nothing of a path that leads through a link */
	git_inputs_watch(source, &layout, path);
	bool answer = false;
	if (recall(source, topic, path, &answer))
		return answer;
	g_autoptr(GError) error = NULL;
	g_autoptr(GBytes) output = question(layout.work_tree, path, &error);
	answer = output && g_bytes_get_size(output) > 0;
	if (output)
		keep(source, topic, path, answer);
	else
		git_inputs_record_failure(source, path, error, git_answers);
	return answer;
}

bool source_git_ignores(Source *source, const char *path)
{
	return ask(source, "ignores", ask_if_ignored, path);
}

bool source_git_tracks(Source *source, const char *path)
{
	return ask(source, "tracks", ask_if_tracked, path);
}

GHashTable *source_git_find_ignored(Source *source, const char *repository, const GList *paths)
{
	GHashTable *ignored = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autoptr(GList) unknown = NULL;
	for (const GList *path = paths; path; path = path->next) {
		bool is_ignored = false;
		if (!recall(source, "matches", path->data, &is_ignored))
			unknown = g_list_prepend(unknown, path->data);
		else if (is_ignored)
			g_hash_table_add(ignored, g_strdup(path->data));
	}
	GError **failure = source->git_failure ? NULL : &source->git_failure;
	g_autoptr(GHashTable) found =
		unknown ? git_find_ignored(repository, unknown, failure) : NULL;
	for (const GList *path = unknown; found && path; path = path->next) {
		bool is_ignored = g_hash_table_contains(found, path->data);
		keep(source, "matches", path->data, is_ignored);
		if (is_ignored)
			g_hash_table_add(ignored, g_strdup(path->data));
	}
	return ignored;
}

bool source_check_git(Source *source, GError **error)
{
	if (!source->git_failure)
		return true;
	g_propagate_error(error, g_steal_pointer(&source->git_failure));
	return false;
}
