#include "events.h"

#include "ctxfs/base/mount_table.h"
#include "disk_calls.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdalign.h>
#include <sys/inotify.h>
#include <unistd.h>

/* The events that change a folder's entries, a file's content, and either one itself. */
#define ENTRY_EVENTS (IN_CREATE | IN_DELETE | IN_MOVED_FROM | IN_MOVED_TO)
#define WRITE_EVENTS (IN_MODIFY | IN_CLOSE_WRITE)
#define SELF_EVENTS (IN_ATTRIB | IN_DELETE_SELF | IN_MOVE_SELF)

/* Editors need the user's watches too. */
#define SHARE_OF_WATCHES 8
#define MAX_DEFAULT_WATCHES 16384

/* Four times the kernel's default queue: a busy folder must not keep a refresh from ending. */
#define MAX_EVENTS_A_REFRESH 65536

struct Events {
	int inotify;       /* -1 if it cannot be had; every watch is then refused */
	int mount_table;   /* reports a mount or an unmount, which inotify does not */
	GPtrArray *mounts; /* the mount table, as last read */
};

Events *events_open(void)
{
	Events *events = g_new(Events, 1);
	events->inotify = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
	events->mount_table = open(MOUNT_TABLE, O_RDONLY | O_CLOEXEC);
	events->mounts = mount_table_read();
	return events;
}

void events_close(Events *events)
{
	close(events->inotify);
	close(events->mount_table);
	g_ptr_array_unref(events->mounts);
	g_free(events);
}

int events_descriptor(const Events *events)
{
	return events->inotify;
}

unsigned events_default_max_watches(void)
{
	g_autofree char *text = NULL;
	if (!g_file_get_contents("/proc/sys/fs/inotify/max_user_watches", &text, NULL, NULL))
		return MAX_DEFAULT_WATCHES / SHARE_OF_WATCHES;
	guint64 share = g_ascii_strtoull(text, NULL, 10) / SHARE_OF_WATCHES;
	return MIN(share, MAX_DEFAULT_WATCHES);
}

/* It goes by descriptor, since inotify would follow a link that has replaced a folder above. */
int events_watch(Events *events, const char *path, bool is_folder)
{
	int fd = disk_open(path, O_PATH);
	if (fd < 0)
		return -errno;
	g_autofree char *name = g_strdup_printf("/proc/thread-self/fd/%d", fd);
	uint32_t mask = is_folder ? ENTRY_EVENTS : WRITE_EVENTS;
	int watch = inotify_add_watch(events->inotify, name, mask | SELF_EVENTS | IN_MASK_ADD);
	int result = watch < 0 ? -errno : watch;
	close(fd);
	return result;
}

void events_unwatch(Events *events, int watch)
{
	inotify_rm_watch(events->inotify, watch);
}

static EventKind kind_of(const struct inotify_event *event)
{
	if (event->mask & IN_Q_OVERFLOW)
		return EVENT_OVERFLOW;
	if (event->len > 0)
		return event->mask & ENTRY_EVENTS ? EVENT_ENTRY : EVENT_OTHER;
	if (event->mask & IN_CLOSE_WRITE)
		return EVENT_CLOSED;
	return event->mask & IN_MODIFY ? EVENT_WRITTEN : EVENT_OTHER;
}

static void take_inotify(const Events *events, EventTaker take, void *data)
{
	alignas(struct inotify_event) char buffer[16384];
	size_t taken = 0;
	for (ssize_t length; (length = read(events->inotify, buffer, sizeof(buffer))) > 0;) {
		for (char *at = buffer; at < buffer + length; taken++) {
			const struct inotify_event *event = (struct inotify_event *)at;
			const char *name = event->len ? event->name : NULL;
			take(data, &(Event){ kind_of(event), event->wd, name });
			at += sizeof(*event) + event->len;
		}
		if (taken > MAX_EVENTS_A_REFRESH) {
			take(data, &(Event){ .kind = EVENT_FLOOD });
			return;
		}
	}
}

/* Reports each of `mounts` that is not among `others`. */
static void take_difference(const GPtrArray *mounts, const GPtrArray *others, EventTaker take,
			    void *data)
{
	g_autoptr(GHashTable) lines = g_hash_table_new(g_str_hash, g_str_equal);
	for (guint i = 0; i < others->len; i++)
		g_hash_table_add(lines, ((MountRecord *)others->pdata[i])->line);
	for (guint i = 0; i < mounts->len; i++) {
		const MountRecord *mount = mounts->pdata[i];
		if (!g_hash_table_contains(lines, mount->line))
			take(data, &(Event){ .kind = EVENT_MOUNT, .name = mount->folder });
	}
}

static void take_mounts(Events *events, EventTaker take, void *data)
{
	g_autoptr(GPtrArray) before = events->mounts;
	events->mounts = mount_table_read();
	take_difference(before, events->mounts, take, data);
	take_difference(events->mounts, before, take, data);
}

void events_take(Events *events, EventTaker take, void *data)
{
	struct pollfd news[] = {
		{ .fd = events->inotify, .events = POLLIN },
		{ .fd = events->mount_table, .events = POLLPRI },
	};
	/* poll() itself fails if the limit on descriptors is very low. */
	bool is_unknown = TEMP_FAILURE_RETRY(poll(news, G_N_ELEMENTS(news), 0)) < 0;
	if (news[0].revents || is_unknown)
		take_inotify(events, take, data);
	if (news[1].revents)
		take_mounts(events, take, data);
}
