/* Walks paths through the tree of nodes, noting each one that the answer depends on. */
#include "node.h"

#include "ctxfs/base/path.h"
#include "disk.h"
#include "file_list.h"

#include <errno.h>
#include <limits.h>
#include <string.h>

#define MAX_LINKS 40 /* as in the kernel */

typedef struct {
	Source *source;
	bool confined;
	int links_left;
	SourceType failure; /* why the walk stopped, where no node says so */
} Walk;

Source *source_new_over(Backend *backend)
{
	Source *source = g_new0(Source, 1);
	source->backend = backend;
	source->root = node_new(NULL, NULL);
	source->generation = 1;
	return source;
}

Source *source_new(void)
{
	return source_new_over(disk_new());
}

void source_free(Source *source)
{
	node_free(source, source->root);
	g_clear_pointer(&source->watcher, watcher_free);
	g_clear_pointer(&source->files, file_list_free);
	g_free(source->confined_to);
	source->backend->free(source->backend);
	g_free(source);
}

static void note(Source *source, Node *node)
{
	node->found_in = source->generation;
	if (!source->notes || !node_is_unwatched(node))
		return;
	if (!source->notes->unwatched)
		source->notes->unwatched = g_hash_table_new(NULL, NULL);
	g_hash_table_add(source->notes->unwatched, node);
}

static Node *stop(Walk *walk, SourceType failure)
{
	walk->failure = failure;
	return NULL;
}

static Node *enter(Walk *walk, Node *folder, const char *name)
{
	Source *source = walk->source;
	Node *node = node_child(folder, name);
	if (!node)
		node = node_new(folder, name);
	if (walk->confined && !confinement_admits(source, node->file.path))
		return stop(walk, SOURCE_OUTSIDE);

	node_update(source, node);
	note(source, node);
	bool is_leaf = node->file.type != SOURCE_FOLDER && node->file.type != SOURCE_ABSENT;
	if (walk->confined && is_leaf && source_hides(source, node->file.path))
		return stop(walk, SOURCE_ABSENT);
	return node;
}

static Node *follow(Walk *walk, Node *at, const char *path, bool through_last);

static Node *step(Walk *walk, Node *folder, const char *name, bool through_link)
{
	if (strcmp(name, ".") == 0)
		return folder;
	if (strcmp(name, "..") == 0)
		return folder->parent ? folder->parent : folder;

	Node *node = enter(walk, folder, name);
	if (!node || node->file.type != SOURCE_LINK || !through_link)
		return node;
	if (walk->links_left-- == 0)
		return stop(walk, SOURCE_UNREADABLE);
	return follow(walk, folder, node->probe.target, true);
}

static Node *follow(Walk *walk, Node *at, const char *path, bool through_last)
{
	if (*path == '/')
		at = walk->source->root;
	while (at && *(path += strspn(path, "/"))) {
		if (at->file.type == SOURCE_FILE || at->file.type == SOURCE_SPECIAL)
			return stop(walk, SOURCE_ABSENT);
		if (at->file.type != SOURCE_FOLDER)
			return at;

		char name[NAME_MAX + 1];
		size_t length = strchrnul(path, '/') - path;
		if (length > NAME_MAX)
			return stop(walk, SOURCE_ABSENT);
		*(char *)mempcpy(name, path, length) = '\0';
		path += length;
		at = step(walk, at, name, *path || through_last);
	}
	return at;
}

/*
 * The deepest folder that `path` shares with the last walk, if the way to it need not be noted
 * again.
 */
static Node *find_shortcut(const Source *source, const char *path)
{
	Node *folder = source->last_folder;
	if (!folder || folder->found_in != source->generation || source->status.unwatched)
		return NULL;
	for (; folder->parent; folder = folder->parent) {
		const char *rest = path_below(folder->file.path, path);
		if (rest && *rest && *rest != '/')
			return folder;
	}
	return NULL;
}

static const SourceFile *find(Source *source, const char *path, bool through_last, bool confined)
{
	static const SourceFile failures[] = {
		[SOURCE_ABSENT] = { SOURCE_ABSENT, 0, (char *)"" },
		[SOURCE_UNREADABLE] = { SOURCE_UNREADABLE, ELOOP, (char *)"" },
		[SOURCE_OUTSIDE] = { SOURCE_OUTSIDE, 0, (char *)"" },
	};
	node_update(source, source->root);
	note(source, source->root);
	Walk walk = { source, confined && source->confined_to, MAX_LINKS, SOURCE_ABSENT };
	Node *start = find_shortcut(source, path);
	Node *node = start ? follow(&walk, start, path + strlen(start->file.path) + 1, through_last)
			   : follow(&walk, source->root, path, through_last);
	if (node)
		source->last_folder = node->file.type == SOURCE_FOLDER ? node : node->parent;
	return node ? &node->file : &failures[walk.failure];
}

const SourceFile *source_find(Source *source, const char *path)
{
	return find(source, path, true, true);
}

const SourceFile *source_find_link(Source *source, const char *path)
{
	return find(source, path, false, true);
}

const SourceFile *source_find_any(Source *source, const char *path)
{
	return find(source, path, true, false);
}

Listing *source_list(Source *source, const SourceFile *folder)
{
	Node *node = (Node *)folder;
	Listing *listing = node_list(source, node);
	node->listed_in = source->generation;
	note(source, node);
	return listing;
}

Listing *source_peek_list(Source *source, const SourceFile *folder)
{
	return node_list(source, (Node *)folder);
}

void *source_load(Source *source, const SourceFile *file, const SourceReader *reader,
		  GError **error)
{
	void *value = node_load(source, (Node *)file, reader, error);
	note(source, (Node *)file); /* again: only now is it known whether it can be watched */
	return value;
}

SourceType source_peek(Source *source, const char *path)
{
	const char *name = path_name(path);
	g_autofree char *above = g_strndup(path, name - path);
	const SourceFile *found = source_find_any(source, above);
	if (found->type != SOURCE_FOLDER)
		return SOURCE_ABSENT;
	if (!*name)
		return SOURCE_FOLDER;

	Node *folder = (Node *)found;
	if (folder->listing && folder->watch != WATCH_REFUSED)
		return listing_type_of(folder->listing, name);
	g_autofree char *real = path_join(found->path, name);
	Probe probe = source->backend->probe(source->backend, real, &folder->probe);
	g_free(probe.target);
	return probe.type;
}

void source_notes_clear(SourceNotes *notes)
{
	g_clear_pointer(&notes->unwatched, g_hash_table_unref);
}

SourceNotes *source_take_notes(Source *source, SourceNotes *notes)
{
	SourceNotes *before = source->notes;
	source->notes = notes;
	return before;
}

/* Folders first: NFS goes on denying a new file until it is made to look at the folder. */
static void recheck(Source *source, Node *node, uint64_t generation)
{
	if (!node_is_unwatched(node) || node->checked_in == source->refreshes)
		return;
	if (node->parent)
		recheck(source, node->parent, generation);
	if (source->generation == generation)
		node_update(source, node);
}

void source_recheck(Source *source, const SourceNotes *notes)
{
	if (!notes->unwatched)
		return;
	uint64_t generation = source->generation;
	GHashTableIter nodes;
	g_hash_table_iter_init(&nodes, notes->unwatched);
	for (void *node; g_hash_table_iter_next(&nodes, &node, NULL);)
		recheck(source, node, generation);
}

uint64_t source_generation(const Source *source)
{
	return source->generation;
}

SourceStatus source_status(const Source *source)
{
	return source->status;
}

void source_renew(Source *source)
{
	source->generation++;
	source->status.changes++;
}

static gboolean sweep_child(G_GNUC_UNUSED void *name, void *child, void *data)
{
	Source *source = data;
	Node *node = child;
	if (node->found_in != source->generation) {
		node_free(source, node);
		return TRUE;
	}
	if (node->children)
		g_hash_table_foreach_remove(node->children, sweep_child, source);
	return FALSE;
}

void source_sweep(Source *source)
{
	source->last_folder = NULL;
	if (source->root->children)
		g_hash_table_foreach_remove(source->root->children, sweep_child, source);
	watch_reclaim(source);
}
