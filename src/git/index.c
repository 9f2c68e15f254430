#include "ctxfs/git/index.h"

#include "ctxfs/git/git.h"

#include <string.h>

#define EMPTY_BLOB_SHA1 "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391"
#define EMPTY_BLOB_SHA256 "473a0f4c3be8a93681a267e3b1e9a7dcda1185436fe141f7749120a303721813"

/* Its name depends on the repository's hash function. */
static char *name_empty_tree(const char *repository, GError **error)
{
	g_autoptr(GBytes) output =
		git_run(repository, GIT_ARGUMENTS("hash-object", "-t", "tree", "/dev/null"), error);
	return output ? g_strchomp(g_strdup(g_bytes_get_data(output, NULL))) : NULL;
}

GHashTable *git_list_staged(const char *repository, GError **error)
{
	g_autofree char *nothing = name_empty_tree(repository, error);
	if (!nothing)
		return NULL;
	g_autoptr(GBytes) output =
		git_run(repository,
			GIT_ARGUMENTS("diff-index", "--cached", "--ita-invisible-in-index", "-z",
				      "--name-only", "--ignore-submodules=none", nothing, "--"),
			error);
	if (!output)
		return NULL;
	g_autoptr(GPtrArray) records = git_split(output);
	GHashTable *paths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	for (guint i = 0; i < records->len; i++)
		g_hash_table_add(paths, g_strdup(records->pdata[i]));
	return paths;
}

bool git_is_empty_blob(const char *object)
{
	return strcmp(object, EMPTY_BLOB_SHA1) == 0 || strcmp(object, EMPTY_BLOB_SHA256) == 0;
}

static bool names_nothing(const char *repository, const char *revision)
{
	g_autoptr(GBytes) output =
		git_ask(repository,
			GIT_ARGUMENTS("rev-parse", "-q", "--verify", "--end-of-options", revision),
			NULL, NULL);
	return output && g_bytes_get_size(output) == 0;
}

char *git_revision_or_empty(const char *repository, const char *revision)
{
	bool is_unborn = names_nothing(repository, "HEAD") && names_nothing(repository, revision);
	char *empty = is_unborn ? name_empty_tree(repository, NULL) : NULL;
	return empty ? empty : g_strdup(revision);
}
