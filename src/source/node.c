/* What a source remembers of one path, and how that is kept current. */
#include "node.h"

#include "ctxfs/base/error.h"
#include "ctxfs/base/path.h"

#include <string.h>

/* The coarsest clock that a file system stamps files with: writes within it can share a stamp. */
#define STAMP_GRAIN_US (2 * G_TIME_SPAN_SECOND)

typedef struct {
	const SourceReader *reader;
	void *value;
} Parsed;

Node *node_new(Node *parent, const char *name)
{
	Node *node = g_new0(Node, 1);
	node->parent = parent;
	node->file.path = parent ? path_join(parent->file.path, name) : g_strdup("/");
	node->name = path_name(node->file.path);
	if (parent && !parent->children)
		parent->children = g_hash_table_new(g_str_hash, g_str_equal);
	if (parent)
		g_hash_table_insert(parent->children, (char *)node->name, node);
	return node;
}

static void parsed_free(void *data)
{
	Parsed *parsed = data;
	parsed->reader->unref(parsed->value);
	g_free(parsed);
}

static void drop_bytes(Node *node)
{
	g_clear_slist(&node->parsed, parsed_free);
	g_clear_pointer(&node->bytes, g_bytes_unref);
}

static void for_each_child(Source *source, Node *node, void (*visit)(Source *, Node *))
{
	if (!node->children)
		return;
	GHashTableIter children;
	g_hash_table_iter_init(&children, node->children);
	for (void *child; g_hash_table_iter_next(&children, NULL, &child);)
		visit(source, child);
}

void node_free(Source *source, Node *node)
{
	for_each_child(source, node, node_free);
	watch_remove(source, node);
	drop_bytes(node);
	g_clear_pointer(&node->children, g_hash_table_unref);
	g_clear_pointer(&node->listing, listing_unref);
	probe_clear(&node->probe);
	g_free(node->file.path);
	g_free(node);
}

Node *node_child(const Node *folder, const char *name)
{
	return folder->children ? g_hash_table_lookup(folder->children, name) : NULL;
}

Node *node_at(const Source *source, const char *path)
{
	g_auto(GStrv) names = g_strsplit(path, "/", -1);
	Node *node = source->root;
	for (char **name = names; node && *name; name++)
		if (**name)
			node = node_child(node, *name);
	return node;
}

static void forget(Source *source, Node *node)
{
	for_each_child(source, node, forget);
	watch_remove(source, node);
	g_clear_pointer(&node->listing, listing_unref);
	node->known = false;
	node->bytes_known = false;
}

void node_invalidate(Source *source, Node *node)
{
	/* A walk notes every folder that it passes, so nothing below is in use unless this is. */
	if (node->found_in == source->generation)
		source_renew(source);
	forget(source, node);
}

void node_invalidate_listing(Source *source, Node *folder)
{
	if (!folder->listing)
		return;
	g_clear_pointer(&folder->listing, listing_unref);
	source->status.changes++;
	if (folder->listed_in == source->generation)
		source_renew(source);
}

bool node_is_unwatched(const Node *node)
{
	return node->watch == WATCH_REFUSED ||
	       (node->parent && node->parent->watch == WATCH_REFUSED);
}

static bool still_is(const Node *node, const Probe *probe)
{
	if (probe->type != node->file.type || g_strcmp0(probe->target, node->probe.target) != 0)
		return false;
	if (probe->type == SOURCE_FOLDER)
		return probe->stamp.device == node->probe.stamp.device &&
		       probe->stamp.inode == node->probe.stamp.inode &&
		       probe->stamp.mode == node->probe.stamp.mode;
	return memcmp(&probe->stamp, &node->probe.stamp, sizeof(Stamp)) == 0;
}

static bool bytes_still_hold(Source *source, Node *file)
{
	if (!file->bytes_known || file->stamp_proven)
		return true;
	file->stamp_proven = g_get_monotonic_time() - file->stamp_seen_us > STAMP_GRAIN_US;
	g_autoptr(GBytes) bytes =
		source->backend->read(source->backend, file->file.path, &file->probe,
				      g_bytes_get_size(file->bytes), NULL);
	return bytes && g_bytes_equal(bytes, file->bytes);
}

static Listing *read_listing(Source *source, const Node *folder)
{
	Listing *listing = listing_new();
	source->backend->list(source->backend, folder->file.path, &folder->probe, listing);
	return listing;
}

/* Reads a listing that no watch vouches for again, and keeps the old one if it still holds. */
static void recheck_listing(Source *source, Node *folder)
{
	g_autoptr(Listing) listing = read_listing(source, folder);
	if (listing_equal(listing, folder->listing))
		return;
	node_invalidate_listing(source, folder);
	folder->listing = g_steal_pointer(&listing);
}

static void adopt(Node *node, Probe *probe)
{
	node->known = true;
	node->file.type = probe->type;
	node->file.error = probe->error;
	node->stamp_seen_us = g_get_monotonic_time();
	node->stamp_proven = false;
	probe_clear(&node->probe);
	node->probe = *probe;
	probe->target = NULL;
}

void node_update(Source *source, Node *node)
{
	if (node->known && (node->checked_in == source->refreshes || !node_is_unwatched(node)))
		return;
	node->checked_in = source->refreshes;
	if (node->parent)
		watch_add(source, node->parent);

	Probe probe = source->backend->probe(source->backend, node->file.path,
					     node->parent ? &node->parent->probe : NULL);
	if (node->known && !(still_is(node, &probe) && bytes_still_hold(source, node)))
		node_invalidate(source, node);
	if (!node->known)
		adopt(node, &probe);
	else if (node->listing && node->listed_in == source->generation)
		recheck_listing(source, node);
	g_free(probe.target);
}

Listing *node_list(Source *source, Node *folder)
{
	watch_add(source, folder);
	if (!folder->listing)
		folder->listing = read_listing(source, folder);
	else if (folder->watch == WATCH_REFUSED)
		recheck_listing(source, folder);
	return listing_ref(folder->listing);
}

static bool read_bytes(Source *source, Node *file, size_t max_bytes, GError **error)
{
	/* The folder's watch would miss a write through a hard link or a bind mount. */
	watch_add(source, file);
	g_autoptr(GBytes) bytes = source->backend->read(source->backend, file->file.path,
							&file->probe, max_bytes, error);
	if (!bytes)
		return false;
	source->status.files_read++;
	if (!file->bytes || !g_bytes_equal(bytes, file->bytes)) {
		drop_bytes(file);
		file->bytes = g_steal_pointer(&bytes);
	}
	file->bytes_known = true;
	return true;
}

void *node_load(Source *source, Node *file, const SourceReader *reader, GError **error)
{
	if (!file->bytes_known && !read_bytes(source, file, reader->max_bytes, error))
		return NULL;
	if (g_bytes_get_size(file->bytes) > reader->max_bytes)
		return backend_refuse_size(reader->max_bytes, error);

	for (GSList *item = file->parsed; item; item = item->next) {
		Parsed *parsed = item->data;
		if (parsed->reader == reader)
			return parsed->value;
	}
	Parsed *parsed = g_new(Parsed, 1);
	*parsed = (Parsed){ reader, reader->parse(file->bytes) };
	file->parsed = g_slist_prepend(file->parsed, parsed);
	return parsed->value;
}
