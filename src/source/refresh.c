/* Keeps a source fresh: takes in events, and forgets what is unused. */
#include "case_rule.h"
#include "ctxfs/base/path.h"
#include "watcher.h"

/* To compare so many names costs less than to learn whether case counts. */
#define FEW_CHILDREN 256

/* Not every save is closed: think of truncate(2). A write after so long a pause is a new one. */
#define SAVE_PAUSE_US G_TIME_SPAN_SECOND

typedef struct {
	int64_t began_us, written_us;
} Save;

int source_watch(Source *source, int max_watches)
{
	source->watcher = watcher_new();
	source->status.max_watches =
		max_watches < 0 ? events_default_max_watches() : (unsigned)max_watches;
	source->backend->refresh(source->backend);
	return events_descriptor(source->watcher->events);
}

/* Starts afresh if all that went unwatched for want of room would now fit. */
static void reclaim_watches(Source *source)
{
	const SourceStatus *status = &source->status;
	if (!source->watcher->ran_out || status->watches + status->unwatched > status->max_watches)
		return;
	source->watcher->ran_out = false;
	if (status->unwatched)
		node_invalidate(source, source->root);
}

static void record_save(Watcher *watcher, Node *file)
{
	int64_t now = g_get_monotonic_time();
	const Save *before = g_hash_table_lookup(watcher->saving, file);
	Save save = { now, now };
	if (before && now - before->written_us < SAVE_PAUSE_US)
		save.began_us = before->began_us;
	g_hash_table_insert(watcher->saving, file, g_memdup2(&save, sizeof(save)));
}

/* The file keeps its watch, for the sake of the event that says that the save is over. */
static void take_write(Source *source, Node *file, EventKind kind)
{
	if (kind == EVENT_CLOSED)
		g_hash_table_remove(source->watcher->saving, file);
	else
		record_save(source->watcher, file);

	file->bytes_known = false;
	if (file->found_in == source->generation)
		source_renew(source);
}

/* Whether no child of `folder` can be `name` in another letter case. It may look at the disk. */
static bool has_one_spelling(Source *source, Node *folder, const char *name)
{
	g_autofree char *other = path_in_other_case(name);
	return g_str_equal(other, name) || (folder->known && !node_ignores_case(source, folder));
}

/* An event has the name on disk. Where case is ignored, a node may spell it otherwise. */
static void doubt_entry(Source *source, Node *folder, const char *name)
{
	bool is_large = folder->children && g_hash_table_size(folder->children) > FEW_CHILDREN;
	if (!is_large || !has_one_spelling(source, folder, name))
		node_visit_spellings(source, folder, name, node_doubt);
	else if (node_child(folder, name))
		node_doubt(source, node_child(folder, name));
}

static void take_event_at(Source *source, Node *node, const Event *event)
{
	if (event->kind == EVENT_WRITTEN || event->kind == EVENT_CLOSED) {
		take_write(source, node, event->kind);
		return;
	}
	if (event->name)
		doubt_entry(source, node, event->name);
	else
		node_doubt(source, node);
	if (event->kind == EVENT_ENTRY)
		node_invalidate_listing(source, node);
}

static void take_event(void *data, const Event *event)
{
	Source *source = data;
	if (event->kind == EVENT_OVERFLOW || event->kind == EVENT_FLOOD) {
		source->status.overflows += event->kind == EVENT_OVERFLOW;
		node_invalidate(source, source->root);
	} else if (event->kind == EVENT_MOUNT) {
		Node *node = node_at(source, event->name);
		if (node)
			node_invalidate(source, node);
	} else {
		g_autoptr(GSList) nodes =
			g_slist_copy(watcher_nodes(source->watcher, event->watch));
		for (GSList *item = nodes; item; item = item->next)
			take_event_at(source, item->data, event);
	}
}

void source_refresh(Source *source)
{
	source->refreshes++;
	source->backend->refresh(source->backend);
	events_take(source->watcher->events, take_event, source);
	nodes_settle_doubts(source);
	if (source->confinement.refresh)
		source->confinement.refresh(source);
}

bool source_is_saving(const Source *source, int patience_ms)
{
	GHashTableIter saves;
	g_hash_table_iter_init(&saves, source->watcher->saving);
	for (void *save; g_hash_table_iter_next(&saves, NULL, &save);)
		if (g_get_monotonic_time() - ((Save *)save)->began_us <
		    patience_ms * G_TIME_SPAN_MILLISECOND)
			return true;
	return false;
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
	reclaim_watches(source);
}
