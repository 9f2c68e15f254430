#include "renamed_files.h"

#include "ctxfs/git/renames.h"

/* A new array with a RenameCandidate for each file of `list` that `other` does not have. */
static GArray *find_unshared(FileList *list, FileList *other)
{
	GArray *candidates = g_array_new(FALSE, FALSE, sizeof(RenameCandidate));
	const RepoFile *file = NULL;
	for (size_t i = 0; (file = file_list_at(list, i)); i++) {
		if (file->type == SOURCE_FOLDER || file_list_find(other, file->path))
			continue;
		bool is_in_git = file_list_is_stored(list) || file->is_sparse;
		RenameCandidate candidate = { file->path,
					      .object = is_in_git ? file->object : NULL };
		g_array_append_val(candidates, candidate);
	}
	return candidates;
}

static FileList *complete_files(const Survey *survey, GError **error)
{
	FileList *files =
		source_files(resolver_source(survey->resolver), survey->options->repository, error);
	return files && file_list_complete(files, error) ? files : NULL;
}

GHashTable *renamed_files_find(const Survey *before, const char *revision, const Survey *after,
			       GError **error)
{
	FileList *old = complete_files(before, error);
	FileList *new = old ? complete_files(after, error) : NULL;
	if (!new)
		return NULL;
	g_autoptr(GArray) removed = find_unshared(old, new);
	g_autoptr(GArray) added = find_unshared(new, old);
	RenameSearch search = { after->options->repository, revision, NULL, .removed = removed,
				.added = added };
	if (!git_find_renames(&search, error))
		return NULL;
	GHashTable *renames = g_hash_table_new(g_str_hash, g_str_equal);
	for (guint i = 0; i < removed->len; i++) {
		const RenameCandidate *file = &g_array_index(removed, RenameCandidate, i);
		if (file->partner)
			g_hash_table_insert(renames, (char *)file->path,
					    (char *)file->partner->path);
	}
	return renames;
}
