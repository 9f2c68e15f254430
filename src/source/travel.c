#include "ctxfs/source/travel.h"

#include "file_list.h"
#include "node.h"

#include <string.h>

static int compare_changes(const void *a, const void *b)
{
	return strcmp(((const GitChange *)a)->path, ((const GitChange *)b)->path);
}

/* Replaces the list's files by a copy that has the `changes`. */
static void change_files(FileList *list, GArray *changes)
{
	g_autoptr(GArray) old = list->tracked;
	const RepoFile *files = (RepoFile *)old->data;
	list->tracked = g_array_sized_new(FALSE, FALSE, sizeof(RepoFile), old->len + changes->len);
	g_array_sort(changes, compare_changes);
	guint copied = 0;
	for (guint i = 0; i < changes->len; i++) {
		const GitChange *change = &g_array_index(changes, GitChange, i);
		guint place = file_list_lower_bound(old, change->path);
		if (place > copied)
			g_array_append_vals(list->tracked, files + copied, place - copied);
		bool was_there = place < old->len && strcmp(files[place].path, change->path) == 0;
		copied = place + was_there;
		g_hash_table_remove(list->submodules, change->path);
		if (!change->mode)
			continue;
		RepoFile file = {
			was_there ? files[place].path
				  : g_string_chunk_insert(list->strings, change->path),
			file_type_of_git_mode(change->mode),
			.object = g_string_chunk_insert(list->strings, change->object),
		};
		list->has_submodules |= file.type == SOURCE_FOLDER;
		g_array_append_val(list->tracked, file);
	}
	if (copied < old->len)
		g_array_append_vals(list->tracked, files + copied, old->len - copied);
}

static SourceType type_in(const FileList *list, const char *path)
{
	const RepoFile *file = file_list_find_tracked(list, path);
	if (file)
		return file->type;
	return file_list_tracks_below(list, path) ? SOURCE_FOLDER : SOURCE_ABSENT;
}

/* Forgets the file at `changed`, and each folder on the way from `folder` that has come or gone. */
static void forget_change(Source *source, Node *folder, const char *changed)
{
	g_autofree char *path = g_strdup(changed);
	for (char *name = path; folder;) {
		char *slash = strchr(name, '/');
		if (slash)
			*slash = '\0';
		SourceType type = type_in(source->files, path);
		if (folder->listing && listing_type_of(folder->listing, name) != type)
			node_invalidate_listing(source, folder);
		Node *node = node_child(folder, name);
		if (node && node->known && (!slash || node->file.type != type))
			node_invalidate(source, node);
		if (!slash)
			return;
		*slash = '/';
		name = slash + 1;
		folder = node;
	}
}

void source_travel(Source *source, const GitStep *step)
{
	FileList *list = source->files;
	change_files(list, step->changes);
	if (step->to) {
		g_free(list->revision);
		list->revision = g_strdup(step->to);
	}
	Node *root = node_at(source, list->repository);
	for (guint i = 0; i < step->changes->len; i++)
		forget_change(source, root, g_array_index(step->changes, GitChange, i).path);
}
