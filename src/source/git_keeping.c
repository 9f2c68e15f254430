#include "ctxfs/source/git_keeping.h"

#include "ctxfs/base/path.h"
#include "git_inputs.h"

#include <string.h>

/* Git is asked once for each level of folders in which it tracks nothing. */
#define MAX_UNTRACKED_DEPTH 32

void source_keep_git(Source *source)
{
	g_clear_pointer(&source->git_answers, g_hash_table_unref);
	source->git_answers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	if (source->memory)
		memory_forget_files(source->memory);
	source->files_of = 0;
	source_renew(source);
}

typedef struct {
	Source *lookout;
	const char *repository;
	FileList *files; /* NULL if git has failed */
	GList *doubtful; /* folders that git may ignore, relative to the repository */
} Search;

static void watch_folder(Search *search, const char *path)
{
	const SourceFile *folder = source_find_link(search->lookout, path);
	if (folder->type != SOURCE_FOLDER)
		return;
	g_autoptr(Listing) listing = source_list(search->lookout, folder);
	if (listing_type_of(listing, ".git") || listing_type_of(listing, ".gitignore")) {
		g_auto(GitLayout) layout = git_layout_find(search->lookout, path);
		g_autofree char *inside = path_join(path, ".gitignore");
		git_inputs_watch(search->lookout, &layout, inside);
	}
	for (guint i = 0; search->files && i < listing->entries->len; i++) {
		const ListingEntry *entry = &g_array_index(listing->entries, ListingEntry, i);
		if (entry->type != SOURCE_FOLDER || strcmp(entry->name, ".git") == 0)
			continue;
		g_autofree char *child = path_join(path, entry->name);
		const char *relative = path_below(search->repository, child);
		if (!file_list_is_from_git(search->files) ||
		    file_list_tracks_below(search->files, relative) ||
		    file_list_find(search->files, relative)) /* a submodule, or a folder in one */
			watch_folder(search, child);
		else
			search->doubtful = g_list_prepend(search->doubtful, g_strdup(relative));
	}
}

static void watch_folders(Source *lookout, Source *source, const char *repository)
{
	Search search = { lookout, repository, source_files(source, repository, NULL), NULL };
	watch_folder(&search, repository);
	for (int depth = 0; search.doubtful && depth < MAX_UNTRACKED_DEPTH; depth++) {
		GList *folders = g_steal_pointer(&search.doubtful);
		g_autoptr(GHashTable) ignored =
			source_git_find_ignored(lookout, repository, folders);
		for (const GList *folder = folders; folder; folder = folder->next) {
			g_autofree char *path = path_join(repository, folder->data);
			if (!g_hash_table_contains(ignored, folder->data))
				watch_folder(&search, path);
		}
		g_list_free_full(folders, g_free);
	}
	g_list_free_full(search.doubtful, g_free);
}

void source_watch_git(Source *lookout, Source *source, const char *repository)
{
	/*
	 * The list tells which folders to watch. But it holds only if it was made after they were
	 * watched, or a file could come in between. So it is made again if a folder is new.
	 */
	g_auto(GitLayout) layout = git_layout_find(lookout, repository);
	git_inputs_watch(lookout, &layout, repository);
	SourceStatus before = source_status(lookout);
	source_keep_git(source);
	watch_folders(lookout, source, repository);
	SourceStatus after = source_status(lookout);
	if (after.watches != before.watches || after.unwatched)
		source_keep_git(source);
	source_check_git(lookout, NULL); /* `source` meets the same failure, and reports it */
}
