/* Walks paths through the tree of nodes, and records each node that the answer depends on. */
#include "node.h"

#include "case_rule.h"
#include "ctxfs/base/path.h"
#include "ctxfs/base/text.h"
#include "disk.h"
#include "file_list.h"
#include "watcher.h"

#include <errno.h>
#include <limits.h>
#include <string.h>

#define MAX_LINKS 40 /* as in the kernel */

typedef struct {
	Source *source;
	bool confined;
	int links_left;
	const SourceFile *failure; /* why the walk stopped, where no node says so */
} Walk;

static const SourceFile absent = { SOURCE_ABSENT, 0, (char *)"" };
static const SourceFile circular = { SOURCE_UNREADABLE, ELOOP, (char *)"" };
static const SourceFile outside = { SOURCE_OUTSIDE, 0, (char *)"" };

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
	g_clear_pointer(&source->files, file_list_unref);
	g_clear_pointer(&source->git_config, g_hash_table_unref);
	g_clear_pointer(&source->git_answers, g_hash_table_unref);
	g_clear_error(&source->git_failure);
	g_free(source->confinement.repository);
	source->backend->free(source->backend);
	g_free(source);
}

static Node *stop(Walk *walk, const SourceFile *failure)
{
	walk->failure = failure;
	return NULL;
}

/* Returns `node` if confinement shows it. */
static Node *admit(Walk *walk, Node *node)
{
	Visibility visibility = walk->source->confinement.judge(walk->source, node->file.path);
	if (visibility != FILE_UNDECIDED)
		return visibility == FILE_SHARED ? node : stop(walk, &absent);
	if (!node->undecided)
		node->undecided = g_new(SourceFile, 1);
	*node->undecided = (SourceFile){ SOURCE_UNREADABLE, EIO, node->file.path };
	return stop(walk, node->undecided);
}

static Node *enter(Walk *walk, Node *folder, const char *name)
{
	Source *source = walk->source;
	Node *node = node_child(folder, name);
	if (!node)
		node = node_new(folder, name);
	const char *repository = source->confinement.repository;
	if (walk->confined && !path_below(repository, node->file.path) &&
	    !path_below(node->file.path, repository))
		return stop(walk, &outside);

	node_update(source, node);
	node_record_use(source, node);
	bool is_leaf = node->file.type != SOURCE_FOLDER && node->file.type != SOURCE_ABSENT;
	return walk->confined && is_leaf ? admit(walk, node) : node;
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
		return stop(walk, &circular);
	return follow(walk, folder, node->probe.target, true);
}

static Node *follow(Walk *walk, Node *at, const char *path, bool through_last)
{
	if (*path == '/')
		at = walk->source->root;
	while (at && *(path += strspn(path, "/"))) {
		if (at->file.type == SOURCE_FILE || at->file.type == SOURCE_SPECIAL)
			return stop(walk, &absent);
		if (at->file.type != SOURCE_FOLDER)
			return at;

		char name[NAME_MAX + 1];
		size_t length = text_find_or_end(path, '/') - path;
		if (length > NAME_MAX)
			return stop(walk, &absent);
		memcpy(name, path, length);
		name[length] = '\0';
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
	node_update(source, source->root);
	node_record_use(source, source->root);
	Walk walk = { source, confined && source->confinement.repository, MAX_LINKS, &absent };
	Node *start = find_shortcut(source, path);
	Node *node = start ? follow(&walk, start, path + strlen(start->file.path) + 1, through_last)
			   : follow(&walk, source->root, path, through_last);
	if (node)
		source->last_folder = node->file.type == SOURCE_FOLDER ? node : node->parent;
	return node ? &node->file : walk.failure;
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
	node_record_use(source, node);
	return listing;
}

Listing *source_peek_list(Source *source, const SourceFile *folder)
{
	return node_list(source, (Node *)folder);
}

void *source_keep_bytes(GBytes *bytes)
{
	return g_bytes_ref(bytes);
}

void *source_load(Source *source, const SourceFile *file, const SourceReader *reader,
		  GError **error)
{
	void *value = node_load(source, (Node *)file, reader, error);
	node_record_use(source,
			(Node *)file); /* again: only now is it known whether it can be watched */
	return value;
}

size_t source_size(Source *source, const SourceFile *file)
{
	size_t size = node_size(source, (Node *)file);
	node_record_use(source, (Node *)file);
	return size;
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
	if (folder->listing && !folder->listing->error && folder->watch != WATCH_REFUSED) {
		SourceType type = listing_type_of(folder->listing, name);
		if (type != SOURCE_ABSENT || !node_ignores_case(source, folder))
			return type;
	}
	g_autofree char *real = path_join(found->path, name);
	g_auto(Probe) probe = source->backend->probe(source->backend, real, &folder->probe);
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

static void recheck_in_use(Source *source, Node *node, uint64_t generation)
{
	if (node->found_in != generation || source->generation != generation)
		return;
	recheck(source, node, generation);
	if (!node->children)
		return;
	GHashTableIter children;
	g_hash_table_iter_init(&children, node->children);
	for (void *child; g_hash_table_iter_next(&children, NULL, &child);)
		recheck_in_use(source, child, generation);
}

void source_recheck_all(Source *source)
{
	if (source->status.unwatched)
		recheck_in_use(source, source->root, source->generation);
}

uint64_t source_generation(const Source *source)
{
	return source->generation;
}

SourceStatus source_status(const Source *source)
{
	return source->status;
}
