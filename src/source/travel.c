#include "ctxfs/source/travel.h"

#include "file_list.h"
#include "node.h"

#include <string.h>

static int compare_changes(const void *a, const void *b)
{
	return strcmp(((const GitChange *)a)->path, ((const GitChange *)b)->path);
}

/* Makes the `changes` until one is more than an edit of a plain file. Returns whether none is. */
static bool edit_in_place(FileList *list, const GArray *changes)
{
	for (guint i = 0; i < changes->len; i++) {
		const GitChange *change = &g_array_index(changes, GitChange, i);
		RepoFile *file = (RepoFile *)file_list_find_tracked(list, change->path);
		if (!file || file->type != SOURCE_FILE || !change->mode ||
		    file_type_of_git_mode(change->mode) != SOURCE_FILE)
			return false;
		file->object = g_string_chunk_insert(list->strings, change->object);
		file->is_executable = file_mode_is_executable(change->mode);
	}
	return true;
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
			.is_executable = file_mode_is_executable(change->mode),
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

/*
 * Forgets the file at `changed`, and each folder on the way from `folder` that has come or gone.
 * Returns whether there was anything to forget.
 */
static bool forget_change(Source *source, Node *folder, const char *changed)
{
	g_autofree char *path = g_strdup(changed);
	bool forgot = false;
	for (char *name = path; folder;) {
		char *slash = strchr(name, '/');
		if (slash)
			*slash = '\0';
		SourceType type = type_in(source->files, path);
		if (folder->listing && listing_type_of(folder->listing, name) != type) {
			node_invalidate_listing(source, folder);
			forgot = true;
		}
		Node *node = node_child(folder, name);
		if (node && node->known && (!slash || node->file.type != type)) {
			node_invalidate(source, node);
			return true;
		}
		if (!slash)
			break;
		*slash = '/';
		name = slash + 1;
		folder = node;
	}
	return forgot;
}

bool source_travel(Source *source, const GitStep *step)
{
	FileList *list = source->files;
	if (!edit_in_place(list, step->changes))
		change_files(list, step->changes);
	if (step->to) {
		g_free(list->revision);
		list->revision = g_strdup(step->to);
	}
	Node *root = node_at(source, list->repository);
	bool forgot = false;
	for (guint i = 0; i < step->changes->len; i++)
		forgot |= forget_change(source, root,
					g_array_index(step->changes, GitChange, i).path);
	return forgot;
}

struct Trail {
	GPtrArray *found, *listed; /* of Node */
};

void source_begin_trail(Source *source)
{
	source->trail = g_hash_table_new(NULL, NULL);
}

Trail *source_end_trail(Source *source)
{
	g_autoptr(GHashTable) nodes = g_steal_pointer(&source->trail);
	Trail *trail = g_new(Trail, 1);
	*trail = (Trail){ g_ptr_array_sized_new(g_hash_table_size(nodes)), g_ptr_array_new() };
	GHashTableIter all;
	g_hash_table_iter_init(&all, nodes);
	for (void *node; g_hash_table_iter_next(&all, &node, NULL);)
		g_ptr_array_add(((Node *)node)->listing ? trail->listed : trail->found, node);
	return trail;
}

void trail_free(Trail *trail)
{
	g_ptr_array_unref(trail->found);
	g_ptr_array_unref(trail->listed);
	g_free(trail);
}

bool trail_holds(const Trail *trail)
{
	for (guint i = 0; i < trail->found->len; i++)
		if (!((const Node *)trail->found->pdata[i])->known)
			return false;
	for (guint i = 0; i < trail->listed->len; i++)
		if (!((const Node *)trail->listed->pdata[i])->listing)
			return false;
	return true;
}
