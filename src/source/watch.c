/* Keeps a source fresh through inotify. What cannot be watched is marked, to be checked by stat. */
#include "node.h"

#include "ctxfs/base/mount_table.h"
#include "disk.h"

#include <errno.h>
#include <fcntl.h>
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

#define ENTRY_EVENTS (IN_CREATE | IN_DELETE | IN_MOVED_FROM | IN_MOVED_TO)
#define SELF_EVENTS (IN_ATTRIB | IN_DELETE_SELF | IN_MOVE_SELF)
#define WRITE_EVENTS (IN_MODIFY | IN_CLOSE_WRITE)

typedef struct {
	int64_t began_us, written_us;
} Save;

typedef struct Watcher {
	int inotify;
	int mount_table;    /* reports a mount or an unmount, which inotify does not */
	GHashTable *nodes;  /* watch -> GSList of Node: one inode can have many names */
	GHashTable *saving; /* Node -> Save, until it is closed */
	GPtrArray *mounts;  /* the mount table, as last read */
	bool ran_out;       /* of the watches allowed */
} Watcher;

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
	Watcher *watcher = g_new0(Watcher, 1);
	watcher->inotify = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
	watcher->mount_table = open(MOUNT_TABLE, O_RDONLY | O_CLOEXEC);
	watcher->mounts = mount_table_read();
	watcher->nodes = g_hash_table_new(NULL, NULL);
	watcher->saving = g_hash_table_new_full(NULL, NULL, NULL, g_free);
	source->watcher = watcher;
	source->status.max_watches =
		max_watches < 0 ? default_max_watches() : (unsigned)max_watches;
	source->backend->refresh(source->backend);
	return watcher->inotify;
}

void watcher_free(Watcher *watcher)
{
	close(watcher->inotify);
	close(watcher->mount_table);
	g_hash_table_unref(watcher->nodes);
	g_hash_table_unref(watcher->saving);
	g_ptr_array_unref(watcher->mounts);
	g_free(watcher);
}

static GSList *nodes_of(const Watcher *watcher, int watch)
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
		inotify_rm_watch(watcher->inotify, watch);
	}
	source->status.watches = g_hash_table_size(watcher->nodes);
}

/* By descriptor, since inotify would follow a link that has taken the place of a folder above. */
static int start_watching(const Watcher *watcher, const Node *node)
{
	int fd = disk_open(node->file.path, O_PATH);
	if (fd < 0)
		return WATCH_REFUSED;
	g_autofree char *name = g_strdup_printf("/proc/thread-self/fd/%d", fd);
	uint32_t events = node->file.type == SOURCE_FOLDER ? ENTRY_EVENTS : WRITE_EVENTS;
	int watch = inotify_add_watch(watcher->inotify, name, events | SELF_EVENTS | IN_MASK_ADD);
	close(fd);
	return watch < 0 ? WATCH_REFUSED : watch;
}

void watch_add(Source *source, Node *node)
{
	Watcher *watcher = source->watcher;
	if (!watcher || node->watch != WATCH_UNTRIED)
		return;

	bool has_room = source->status.watches < source->status.max_watches;
	watcher->ran_out |= !has_room;
	node->watch =
		has_room && !node->probe.eventless ? start_watching(watcher, node) : WATCH_REFUSED;
	if (node->watch == WATCH_REFUSED)
		source->status.unwatched++;
	else
		set_nodes(source, node->watch,
			  g_slist_prepend(nodes_of(watcher, node->watch), node));
}

void watch_remove(Source *source, Node *node)
{
	if (node->watch == WATCH_UNTRIED)
		return;
	Watcher *watcher = source->watcher;
	if (node->watch == WATCH_REFUSED)
		source->status.unwatched--;
	else
		set_nodes(source, node->watch,
			  g_slist_remove(nodes_of(watcher, node->watch), node));
	g_hash_table_remove(watcher->saving, node);
	node->watch = WATCH_UNTRIED;
}

void watch_reclaim(Source *source)
{
	const SourceStatus *status = &source->status;
	if (!source->watcher->ran_out || status->watches + status->unwatched > status->max_watches)
		return;
	source->watcher->ran_out = false;
	if (status->unwatched)
		node_invalidate(source, source->root);
}

static void note_save(Watcher *watcher, Node *file)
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
		note_save(source->watcher, file);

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
			node_invalidate(source, node);
		return;
	}
	Node *child = node_child(node, event->name);
	if (child)
		node_invalidate(source, child);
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
	g_autoptr(GSList) nodes = g_slist_copy(nodes_of(source->watcher, event->wd));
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
	if (TEMP_FAILURE_RETRY(poll(news, G_N_ELEMENTS(news), 0)) <= 0)
		return;
	if (news[0].revents)
		take_events(source);
	if (news[1].revents)
		take_mounts(source);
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
