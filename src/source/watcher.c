#include "watcher.h"

#include <errno.h>

Watcher *watcher_new(void)
{
	Watcher *watcher = g_new0(Watcher, 1);
	watcher->events = events_open();
	watcher->nodes = g_hash_table_new(NULL, NULL);
	watcher->saving = g_hash_table_new_full(NULL, NULL, NULL, g_free);
	return watcher;
}

void watcher_free(Watcher *watcher)
{
	events_close(watcher->events);
	g_hash_table_unref(watcher->nodes);
	g_hash_table_unref(watcher->saving);
	g_free(watcher);
}

GSList *watcher_nodes(const Watcher *watcher, int watch)
{
	return g_hash_table_lookup(watcher->nodes, GINT_TO_POINTER(watch));
}

static void set_nodes(Source *source, int watch, GSList *nodes)
{
	Watcher *watcher = source->watcher;
	if (nodes) {
		g_hash_table_insert(watcher->nodes, GINT_TO_POINTER(watch), nodes);
	} else {
		g_hash_table_remove(watcher->nodes, GINT_TO_POINTER(watch));
		events_unwatch(watcher->events, watch);
	}
	source->status.watches = g_hash_table_size(watcher->nodes);
}

bool watcher_add(Source *source, Node *node)
{
	Watcher *watcher = source->watcher;
	if (!watcher || node->watch != WATCH_UNTRIED || node->probe.is_virtual)
		return true;

	bool has_room = source->status.watches < source->status.max_watches;
	watcher->ran_out |= !has_room;
	int watch = -ENOTSUP;
	if (has_room && !node->probe.eventless)
		watch = events_watch(watcher->events, node->file.path,
				     node->file.type == SOURCE_FOLDER);
	if (watch >= 0) {
		node->watch = watch;
		set_nodes(source, watch, g_slist_prepend(watcher_nodes(watcher, watch), node));
		return true;
	}
	node->watch = WATCH_REFUSED;
	source->status.unwatched++;
	return watch != -EMFILE && watch != -ENFILE && watch != -ENOMEM;
}

void watcher_remove(Source *source, Node *node)
{
	if (node->watch == WATCH_UNTRIED)
		return;
	Watcher *watcher = source->watcher;
	if (node->watch == WATCH_REFUSED)
		source->status.unwatched--;
	else
		set_nodes(source, node->watch,
			  g_slist_remove(watcher_nodes(watcher, node->watch), node));
	g_hash_table_remove(watcher->saving, node);
	node->watch = WATCH_UNTRIED;
}
