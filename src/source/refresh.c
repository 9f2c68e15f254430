/* Keeps a source fresh: takes in inotify's events and new mounts, and forgets what is unused. */
#include "watcher.h"

#include "ctxfs/base/mount_table.h"

#include <errno.h>
#include <poll.h>
#include <stdalign.h>
#include <sys/inotify.h>
#include <unistd.h>

/* Editors need the user's watches too. */
#define SHARE_OF_WATCHES 8
#define MAX_DEFAULT_WATCHES 16384

/* Four times the kernel's default queue: a busy folder must not keep a refresh from ending. */
#define MAX_EVENTS_A_REFRESH 65536

/* Not every save is closed: think of truncate(2). A write after so long a pause is a new one. */
#define SAVE_PAUSE_US G_TIME_SPAN_SECOND

typedef struct {
	int64_t began_us, written_us;
} Save;

static unsigned default_max_watches(void)
{
	g_autofree char *text = NULL;
	if (!g_file_get_contents("/proc/sys/fs/inotify/max_user_watches", &text, NULL, NULL))
		return MAX_DEFAULT_WATCHES / SHARE_OF_WATCHES;
	guint64 share = g_ascii_strtoull(text, NULL, 10) / SHARE_OF_WATCHES;
	return MIN(share, MAX_DEFAULT_WATCHES);
}

int source_watch(Source *source, int max_watches)
{
	source->watcher = watcher_new();
	source->status.max_watches =
		max_watches < 0 ? default_max_watches() : (unsigned)max_watches;
	source->backend->refresh(source->backend);
	return source->watcher->inotify;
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
static void take_write(Source *source, Node *file, uint32_t events)
{
	if (events & IN_CLOSE_WRITE)
		g_hash_table_remove(source->watcher->saving, file);
	else
		record_save(source->watcher, file);

	file->bytes_known = false;
	if (file->found_in == source->generation)
		source_renew(source);
}

static void take_event_at(Source *source, Node *node, const struct inotify_event *event)
{
	if (event->len == 0) {
		if (event->mask & WRITE_EVENTS)
			take_write(source, node, event->mask);
		else
			node_doubt(source, node);
		return;
	}
	Node *child = node_child(node, event->name);
	if (child)
		node_doubt(source, child);
	if (event->mask & ENTRY_EVENTS)
		node_invalidate_listing(source, node);
}

static void take_event(Source *source, const struct inotify_event *event)
{
	if (event->mask & IN_Q_OVERFLOW) {
		source->status.overflows++;
		node_invalidate(source, source->root);
		return;
	}
	g_autoptr(GSList) nodes = g_slist_copy(watcher_nodes(source->watcher, event->wd));
	for (GSList *item = nodes; item; item = item->next)
		take_event_at(source, item->data, event);
}

static void take_events(Source *source)
{
	alignas(struct inotify_event) char buffer[16384];
	size_t taken = 0;
	for (ssize_t length;
	     (length = read(source->watcher->inotify, buffer, sizeof(buffer))) > 0;) {
		for (char *at = buffer; at < buffer + length; taken++) {
			const struct inotify_event *event = (struct inotify_event *)at;
			take_event(source, event);
			at += sizeof(*event) + event->len;
		}
		if (taken > MAX_EVENTS_A_REFRESH) {
			node_invalidate(source, source->root);
			return;
		}
	}
}

/* Invalidates the folder of each of `mounts` that is not among `others`. */
static void take_difference(Source *source, const GPtrArray *mounts, const GPtrArray *others)
{
	g_autoptr(GHashTable) lines = g_hash_table_new(g_str_hash, g_str_equal);
	for (guint i = 0; i < others->len; i++)
		g_hash_table_add(lines, ((MountRecord *)others->pdata[i])->line);
	for (guint i = 0; i < mounts->len; i++) {
		const MountRecord *mount = mounts->pdata[i];
		Node *node = g_hash_table_contains(lines, mount->line)
				     ? NULL
				     : node_at(source, mount->folder);
		if (node)
			node_invalidate(source, node);
	}
}

static void take_mounts(Source *source)
{
	Watcher *watcher = source->watcher;
	g_autoptr(GPtrArray) before = watcher->mounts;
	watcher->mounts = mount_table_read();
	take_difference(source, before, watcher->mounts);
	take_difference(source, watcher->mounts, before);
}

void source_refresh(Source *source)
{
	struct pollfd news[] = {
		{ .fd = source->watcher->inotify, .events = POLLIN },
		{ .fd = source->watcher->mount_table, .events = POLLPRI },
	};
	source->refreshes++;
	source->backend->refresh(source->backend);
	/* poll() itself fails if the limit on descriptors is very low. */
	bool is_unknown = TEMP_FAILURE_RETRY(poll(news, G_N_ELEMENTS(news), 0)) < 0;
	if (news[0].revents || is_unknown)
		take_events(source);
	if (news[1].revents)
		take_mounts(source);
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
