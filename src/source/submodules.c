/* Finds submodules that are not checked out, and runs git only where .gitmodules suggests one. */
#include "ctxfs/base/path.h"
#include "files.h"

#include <string.h>

#define MAX_GITMODULES_BYTES (4 << 20)

/* The set of all that follows a "=", less quotes and comments. It has "\\" if there is an escape.
 */
static void *parse_values(GBytes *bytes)
{
	GHashTable *values = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autofree char *text = g_strndup(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
	for (char *rest = text, *line; (line = strsep(&rest, "\n"));) {
		const char *sign = strchr(line, '=');
		if (strchr(line, '\\'))
			g_hash_table_add(values, g_strdup("\\"));
		if (!sign)
			continue;
		const char *quote = strchr(sign, '"');
		const char *start = quote ? quote + 1 : sign + 1;
		g_hash_table_add(values,
				 g_strstrip(g_strndup(start, strcspn(start, quote ? "\"" : "#;"))));
	}
	return values;
}

static const SourceReader values_reader = { MAX_GITMODULES_BYTES, parse_values,
					    .unref = (GDestroyNotify)g_hash_table_unref };

static GHashTable *load_gitmodules(Source *source, const char *work_tree)
{
	g_autofree char *path = path_join(work_tree, ".gitmodules");
	const SourceFile *file = source_find_any(source, path);
	return file->type == SOURCE_FILE ? source_load(source, file, &values_reader, NULL) : NULL;
}

static bool looks_checked_out(Source *source, const char *folder)
{
	g_autofree char *dot_git = path_join(folder, ".git");
	const SourceFile *found = source_find_any(source, folder);
	if (found->type != SOURCE_FOLDER || source_find_any(source, dot_git)->type == SOURCE_ABSENT)
		return false;
	g_autoptr(Listing) listing = source_peek_list(source, found);
	return listing->entries->len > 1;
}

/* The first folder down to `path` that may be a submodule which is not checked out, or NULL. */
static char *find_suspect(Source *source, const char *work_tree, const char *path)
{
	GHashTable *values = load_gitmodules(source, work_tree);
	const char *relative = values ? path_below(work_tree, path) : NULL;
	if (!relative)
		return NULL;
	bool may_be_any = g_hash_table_contains(values, "\\");
	g_autofree char *folder = g_strdup(path);
	char *inside = folder + (relative - path);
	for (size_t length = 0; relative[length]; inside[length] = relative[length]) {
		length += 1 + strcspn(relative + length + 1, "/");
		inside[length] = '\0';
		if (may_be_any || g_hash_table_contains(values, inside))
			return looks_checked_out(source, folder)
				       ? find_suspect(source, folder, path)
				       : g_steal_pointer(&folder);
	}
	return NULL;
}

MissingSubmodule source_find_missing_submodule(Source *source, const char *repository,
					       const SourceFile *found)
{
	MissingSubmodule missing = { 0 };
	if ((found->type != SOURCE_ABSENT && found->type != SOURCE_FOLDER) ||
	    !path_below(repository, found->path))
		return missing;
	g_autofree char *suspect = find_suspect(source, repository, found->path);
	if (!suspect)
		return missing;
	FileList *files = source_files_around(source, repository, found->path);
	g_autofree char *inside = g_strconcat(path_below(repository, found->path), "/", NULL);
	if (files)
		file_list_enter(files, inside, &missing);
	return missing;
}
