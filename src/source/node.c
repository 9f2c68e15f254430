#include "node.h"

#include "ctxfs/base/error.h"
#include "ctxfs/base/path.h"
#include "ctxfs/git/objects.h"
#include "watcher.h"

#include <errno.h>
#include <string.h>

/* The coarsest clock that a file system stamps files with: writes within it can share a stamp. */
#define STAMP_GRAIN_US (2 * G_TIME_SPAN_SECOND)

/* A file that is larger counts as readable again once it can be opened. */
#define RETRY_MAX_BYTES (4 << 20)

#define MEASURE_MAX_BYTES (64 << 20)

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

static void stop_following(Source *source, Node *node)
{
	watcher_remove(source, node);
	source->status.unwatched -= node->retry != NULL;
	node->retry = NULL;
}

void node_free(Source *source, Node *node)
{
	for_each_child(source, node, node_free);
	stop_following(source, node);
	drop_bytes(node);
	g_clear_pointer(&node->children, g_hash_table_unref);
	g_clear_pointer(&node->listing, listing_unref);
	probe_clear(&node->probe);
	g_free(node->undecided);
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

void node_visit_spellings(Source *source, const Node *folder, const char *relative,
			  void (*visit)(Source *source, Node *node))
{
	if (!folder->children)
		return;
	size_t length = strcspn(relative, "/");
	g_autofree char *name = g_strndup(relative, length);
	GHashTableIter children;
	g_hash_table_iter_init(&children, folder->children);
	for (void *spelling, *child; g_hash_table_iter_next(&children, &spelling, &child);) {
		if (!path_equal_any_case(spelling, name))
			continue;
		if (relative[length])
			node_visit_spellings(source, child, relative + length + 1, visit);
		else
			visit(source, child);
	}
}

static void forget(Source *source, Node *node)
{
	for_each_child(source, node, forget);
	stop_following(source, node);
	g_clear_pointer(&node->listing, listing_unref);
	node->known = false;
	node->case_rule = CASE_UNKNOWN;
	node->bytes_known = false;
}

void source_renew(Source *source)
{
	source->generation++;
	source->status.changes++;
}

void node_invalidate(Source *source, Node *node)
{
	/* A walk records every folder that it passes, so nothing below is in use unless this is. */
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
	return node->watch == WATCH_REFUSED || node->retry ||
	       (node->parent && node->parent->watch == WATCH_REFUSED);
}

void node_record_use(Source *source, Node *node)
{
	node->found_in = source->generation;
	if (source->trail)
		g_hash_table_add(source->trail, node);
	if (!source->notes || !node_is_unwatched(node))
		return;
	if (!source->notes->unwatched)
		source->notes->unwatched = g_hash_table_new(NULL, NULL);
	g_hash_table_add(source->notes->unwatched, node);
}

void node_record_failure(Source *source, Node *node, Retry retry)
{
	if (!source->watcher)
		return;
	source->status.unwatched += node->retry == NULL;
	node->retry = retry;
	node->checked_in = source->refreshes;
	node_record_use(source, node);
}

/* The other errors last until a file or its permissions change, which raises an event. */
static bool may_pass(int error)
{
	return error != 0 && error != EACCES && error != ENAMETOOLONG;
}

static bool watch_works(Source *source, Node *node)
{
	watcher_remove(source, node);
	return watcher_add(source, node);
}

static void watch(Source *source, Node *node)
{
	if (!watcher_add(source, node) && !node->retry)
		node_record_failure(source, node, watch_works);
}

static Probe probe_node(Source *source, const Node *node)
{
	return source->backend->probe(source->backend, node->file.path,
				      node->parent ? &node->parent->probe : NULL);
}

static bool probe_works(Source *source, Node *node)
{
	g_auto(Probe) probe = probe_node(source, node);
	return probe.error != node->probe.error;
}

static bool read_may_pass(const GError *error)
{
	return !g_error_matches(error, CTXFS_ERROR, CTXFS_ERROR_OVER_LIMIT) &&
	       !g_error_matches(error, G_FILE_ERROR, G_FILE_ERROR_ACCES);
}

static bool read_works(Source *source, Node *file)
{
	g_autoptr(GError) error = NULL;
	g_autoptr(GBytes) bytes = source->backend->read(source->backend, file->file.path,
							&file->probe, RETRY_MAX_BYTES, &error);
	return bytes || !read_may_pass(error);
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

static Listing *ask_for_listing(Source *source, const Node *folder)
{
	Listing *listing = listing_new();
	source->backend->list(source->backend, folder->file.path, &folder->probe, listing);
	return listing;
}

static bool listing_works(Source *source, Node *folder)
{
	g_autoptr(Listing) listing = ask_for_listing(source, folder);
	return !may_pass(listing->error);
}

static Listing *read_listing(Source *source, Node *folder)
{
	Listing *listing = ask_for_listing(source, folder);
	folder->relisted_in = source->refreshes;
	if (may_pass(listing->error))
		node_record_failure(source, folder, listing_works);
	return listing;
}

/*
 * Reads the listing of an unwatched folder again, and keeps the old one if they are equal. It does
 * so once for each refresh, so that no generation ends in the middle of a long piece of work.
 */
static void recheck_listing(Source *source, Node *folder)
{
	if (folder->relisted_in == source->refreshes)
		return;
	g_autoptr(Listing) listing = read_listing(source, folder);
	if (listing_equal(listing, folder->listing))
		return;
	node_invalidate_listing(source, folder);
	folder->listing = g_steal_pointer(&listing);
}

static void adopt(Source *source, Node *node, Probe *probe)
{
	node->known = true;
	node->file.type = probe->type;
	node->file.error = probe->error;
	node->stamp_seen_us = g_get_monotonic_time();
	node->stamp_proven = false;
	probe_clear(&node->probe);
	node->probe = *probe;
	probe->target = NULL;
	if (probe->type != SOURCE_UNREADABLE)
		return;
	source->status.not_fetched += probe->error == SOURCE_NOT_FETCHED;
	if (may_pass(probe->error))
		node_record_failure(source, node, probe_works);
}

void node_update(Source *source, Node *node)
{
	if (node->known && (node->checked_in == source->refreshes || !node_is_unwatched(node)))
		return;
	node->checked_in = source->refreshes;
	if (node->retry && node->retry(source, node))
		node_invalidate(source, node);
	if (node->parent)
		watch(source, node->parent);

	g_auto(Probe) probe = probe_node(source, node);
	if (node->known && !(still_is(node, &probe) && bytes_still_hold(source, node)))
		node_invalidate(source, node);
	if (!node->known)
		adopt(source, node, &probe);
	else if (node->listing && node->listed_in == source->generation)
		recheck_listing(source, node);
}

Listing *node_list(Source *source, Node *folder)
{
	watch(source, folder);
	if (!folder->listing)
		folder->listing = read_listing(source, folder);
	else if (folder->watch == WATCH_REFUSED || (folder->retry && folder->listing->error))
		recheck_listing(source, folder);
	return listing_ref(folder->listing);
}

static bool read_bytes(Source *source, Node *file, size_t max_bytes, GError **error)
{
	/* The folder's watch would miss a write through a hard link or a bind mount. */
	watch(source, file);
	GError *failure = NULL;
	g_autoptr(GBytes) bytes = source->backend->read(source->backend, file->file.path,
							&file->probe, max_bytes, &failure);
	if (!bytes) {
		if (g_error_matches(failure, GIT_OBJECTS_ERROR, GIT_OBJECTS_NOT_FETCHED)) {
			file->file.error = SOURCE_NOT_FETCHED;
			source->status.not_fetched++;
		}
		if (read_may_pass(failure))
			node_record_failure(source, file, read_works);
		g_propagate_error(error, failure);
		return false;
	}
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
	if (!reader->equal)
		file->read_in = source->generation;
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

static size_t measure_by_reading(Source *source, const Node *file)
{
	g_autoptr(GError) error = NULL;
	g_autoptr(GBytes) bytes = source->backend->read(source->backend, file->file.path,
							&file->probe, MEASURE_MAX_BYTES, &error);
	if (bytes)
		return g_bytes_get_size(bytes);
	return g_error_matches(error, CTXFS_ERROR, CTXFS_ERROR_OVER_LIMIT) ? SIZE_MAX : 0;
}

size_t node_size(Source *source, Node *file)
{
	file->read_in = source->generation;
	if (file->probe.is_virtual)
		return measure_by_reading(source, file);
	if (!source->watcher)
		return file->probe.stamp.size;
	/* The node's own stamp may be older than the watch, and a write does not renew it. */
	watch(source, file);
	g_auto(Probe) probe = probe_node(source, file);
	return probe.stamp.size;
}

void node_doubt(Source *source, Node *node)
{
	if (g_slist_find(source->doubted, node))
		return;
	bool is_comparable = node->found_in == source->generation &&
			     node->read_in != source->generation && node->bytes_known &&
			     node->parsed;
	if (!is_comparable) {
		node_invalidate(source, node);
		return;
	}
	source->doubted = g_slist_prepend(source->doubted, node);
	forget(source, node);
}

static bool values_still_hold(Source *source, Node *file)
{
	GSList *before = g_steal_pointer(&file->parsed);
	node_update(source, file);
	bool holds = file->file.type == SOURCE_FILE;
	for (GSList *item = before; item && holds; item = item->next) {
		const Parsed *old = item->data;
		if (!old->reader->equal) /* an earlier generation asked for it */
			continue;
		const void *value = node_load(source, file, old->reader, NULL);
		holds = value && old->reader->equal(old->value, value);
	}
	g_slist_free_full(before, parsed_free);
	return holds && file->bytes_known && !node_is_unwatched(file);
}

void nodes_settle_doubts(Source *source)
{
	g_autoptr(GSList) doubted = g_steal_pointer(&source->doubted);
	for (GSList *item = doubted; item; item = item->next) {
		Node *file = item->data;
		if (file->found_in == source->generation && !values_still_hold(source, file))
			source_renew(source);
	}
}
