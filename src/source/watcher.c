#include "watcher.h"

#include "ctxfs/base/mount_table.h"
#include "disk.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/inotify.h>
#include <unistd.h>

#define SELF_EVENTS (IN_ATTRIB | IN_DELETE_SELF | IN_MOVE_SELF)

Watcher *watcher_new(void)
{
	Watcher *watcher = g_new0(Watcher, 1);
	watcher->inotify = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
	watcher->mount_table = open(MOUNT_TABLE, O_RDONLY | O_CLOEXEC);
	watcher->mounts = mount_table_read();
	watcher->nodes = g_hash_table_new(NULL, NULL);
	watcher->saving = g_hash_table_new_full(NULL, NULL, NULL, g_free);
	return watcher;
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
		inotify_rm_watch(watcher->inotify, watch);
	}
	source->status.watches = g_hash_table_size(watcher->nodes);
}

/*
 * Returns the watch, or a negative errno. It goes by descriptor, since inotify would follow a link
 * that has taken the place of a folder above.
 */
static int start_watching(const Watcher *watcher, const Node *node)
{
	int fd = disk_open(node->file.path, O_PATH);
	if (fd < 0)
		return -errno;
	g_autofree char *name = g_strdup_printf("/proc/thread-self/fd/%d", fd);
	uint32_t events = node->file.type == SOURCE_FOLDER ? ENTRY_EVENTS : WRITE_EVENTS;
	int watch = inotify_add_watch(watcher->inotify, name, events | SELF_EVENTS | IN_MASK_ADD);
	int result = watch < 0 ? -errno : watch;
	close(fd);
	return result;
}

bool watcher_add(Source *source, Node *node)
{
	Watcher *watcher = source->watcher;
	if (!watcher || node->watch != WATCH_UNTRIED || node->probe.is_virtual)
		return true;

	bool has_room = source->status.watches < source->status.max_watches;
	watcher->ran_out |= !has_room;
	int watch = has_room && !node->probe.eventless ? start_watching(watcher, node) : -ENOTSUP;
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
