#include "ctxfs/git/conversions.h"

#include "batch.h"
#include "ctxfs/base/error.h"
#include "ctxfs/base/path.h"
#include "ctxfs/git/git.h"
#include "spawn.h"

#include <string.h>
#include <sys/stat.h>

#define CONVERTING_ATTRIBUTES "filter", "ident", "working-tree-encoding"
#define FIELDS_AN_ATTRIBUTE 3 /* the path, the name and the value */

struct GitConversions {
	char *work_tree;
	GitBatch attributes;
};

/* Adds options that empty each setting of each filter. Unlike -c, they take a name with "=". */
static bool switch_filters_off(GStrvBuilder *arguments, const char *work_tree, GError **error)
{
	g_autoptr(GBytes) output =
		git_ask(work_tree,
			GIT_ARGUMENTS("config", "-z", "--name-only", "--get-regexp", "^filter\\."),
			NULL, error);
	if (!output)
		return false;
	g_autoptr(GPtrArray) keys = git_split(output);
	for (guint i = 0; i < keys->len; i++) {
		g_autofree char *option =
			g_strconcat("--config-env=", keys->pdata[i], "=" GIT_EMPTY_VARIABLE, NULL);
		g_strv_builder_add(arguments, option);
	}
	return true;
}

GStrv git_hash_files(const char *work_tree, const GPtrArray *paths, GError **error)
{
	g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
	if (!switch_filters_off(builder, work_tree, error))
		return NULL;
	g_strv_builder_add_many(builder, "hash-object", "--stdin-paths", NULL);
	g_auto(GStrv) arguments = g_strv_builder_end(builder);
	g_autoptr(GString) input = g_string_new(NULL);
	for (guint i = 0; i < paths->len; i++) {
		g_autofree char *escaped = g_strescape(paths->pdata[i], NULL);
		g_string_append_printf(input, "\"%s\"\n", escaped);
	}
	g_autoptr(GBytes) output = git_ask(work_tree, (const char *const *)arguments, input, error);
	if (!output)
		return NULL;
	g_autofree char *lines = g_strchomp(g_strdup(g_bytes_get_data(output, NULL)));
	g_auto(GStrv) objects = g_strsplit(lines, "\n", -1);
	if (g_strv_length(objects) == paths->len)
		return g_steal_pointer(&objects);
	error_set(error, "git failed: it did not hash every file");
	return NULL;
}

GitConversions *git_conversions_new(const char *work_tree)
{
	GitConversions *conversions = g_new0(GitConversions, 1);
	conversions->work_tree = g_strdup(work_tree);
	return conversions;
}

void git_conversions_free(GitConversions *conversions)
{
	git_batch_stop(&conversions->attributes);
	g_free(conversions->work_tree);
	g_free(conversions);
}

static bool has_converting_attribute(GitConversions *conversions, const char *path)
{
	static const char *const names[] = { CONVERTING_ATTRIBUTES };
	FILE *answers =
		git_batch_send(&conversions->attributes, conversions->work_tree,
			       GIT_ARGUMENTS("check-attr", "-z", "--stdin", CONVERTING_ATTRIBUTES),
			       path, strlen(path) + 1, NULL);
	bool has_one = false;
	g_autofree char *field = NULL;
	size_t size = 0;
	for (size_t i = 1; i <= G_N_ELEMENTS(names) * FIELDS_AN_ATTRIBUTE; i++) {
		if (!answers || getdelim(&field, &size, '\0', answers) < 0)
			return false;
		has_one |= i % FIELDS_AN_ATTRIBUTE == 0 && strcmp(field, "unspecified") != 0 &&
			   strcmp(field, "unset") != 0;
	}
	return has_one;
}

/*
 * Whether `details`, from `ls-files --debug`, have the file's present time and size. Git's own test
 * runs the filter for a file that is about as old as the index.
 */
static bool has_same_status(const char *work_tree, const char *path, const char *details)
{
	g_autofree char *file = path_join(work_tree, path);
	struct stat status;
	if (lstat(file, &status) < 0)
		return false;
	g_autofree char *time = g_strdup_printf("mtime: %u:%u\n", (unsigned)status.st_mtim.tv_sec,
						(unsigned)status.st_mtim.tv_nsec);
	g_autofree char *size = g_strdup_printf("size: %u\t", (unsigned)status.st_size);
	return strstr(details, time) && strstr(details, size);
}

bool git_conversions_explain(GitConversions *conversions, const char *path, const char *object)
{
	if (!has_converting_attribute(conversions, path))
		return false;
	g_autoptr(GBytes) output = git_run(
		conversions->work_tree,
		GIT_ARGUMENTS("--literal-pathspecs", "ls-files", "-zst", "--debug", "--", path),
		NULL);
	g_autoptr(GPtrArray) records = output ? git_split(output) : g_ptr_array_new();
	const char *entry = records->len == 2 ? records->pdata[0] : "";
	g_autofree char *wanted = g_strdup_printf(" %s 0\t", object);
	if (*entry == 'S')
		return false;
	if (strstr(entry, wanted) &&
	    has_same_status(conversions->work_tree, path, records->pdata[1]))
		return true;
	g_autoptr(GPtrArray) paths = g_ptr_array_new();
	g_ptr_array_add(paths, (char *)path);
	g_auto(GStrv) objects = git_hash_files(conversions->work_tree, paths, NULL);
	return objects && strcmp(objects[0], object) == 0;
}
