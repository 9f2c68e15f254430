/*
 * Each change to the source begins a round, in which every folder that the kernel knows is updated
 * and each difference is announced. Between rounds the thread sleeps, or wakes once a tick if there
 * are chores: files that cannot be watched, or watches to give back.
 */
#include "notifier.h"

#include "../tree/inodes.h"
#include "../tree/mirror.h"
#include "../tree/names.h"
#include "ctxfs/base/error.h"
#include "ctxfs/base/mount_table.h"
#include "watchers.h"

#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <sys/eventfd.h>
#include <unistd.h>

#define QUIET_MS 10            /* a save by rename, or a checkout, is several events */
#define MAX_SETTLE_MS 200      /* for a tree that is never quiet */
#define SAVE_PATIENCE_MS 1000  /* for a save in place to be closed */
#define TICK_MS 1000           /* between chores */
#define FOLDERS_A_TICK 8       /* updated in turn, for watchers that cannot be seen */
#define FEW_ENTRIES 200        /* to announce so few is quicker than to find their watchers */
#define MAX_URGENT_FOLDERS 200 /* more than this means a recursive watcher, so none is urgent */

typedef enum {
	WAIT_NONE,
	WAIT_TIMED,
	WAIT_UNTIL_WOKEN,
} Wait;

struct Notifier {
	/* These do not change once the thread has started. */
	SharedState *state;
	Announcer *announcer;
	pthread_t thread;
	int wake_fd; /* an eventfd */
	int source_fd;
	int mount_table_fd; /* a new mount can change a path, and `source_fd` does not report it */
	int fuse_fd;

	/* The request thread uses these to wake the thread. The lock guards them. */
	Wait wait;
	uint64_t changes_at_wait; /* the source's count when the wait began */

	/* Only the thread itself uses the rest. */
	uint64_t changes;    /* the source's count when the round began */
	uint64_t generation; /* likewise */
	guint folders_left;  /* to update in this round, from the head of Mirror.folders */
	bool must_sweep;     /* the source, at the end of this round */
	int64_t next_tick_ms;
	GArray *watched; /* the inode numbers that were last seen to have watchers */
};

static uint64_t count_changes(const Notifier *notifier)
{
	return source_status(notifier->state->source).changes;
}

static bool has_chores(const SharedState *state)
{
	return state->mirror->has_garbage || source_status(state->source).unwatched;
}

void notifier_wake(Notifier *notifier)
{
	const SharedState *state = notifier->state;
	if (notifier->wait == WAIT_NONE)
		return;
	bool has_news = count_changes(notifier) != notifier->changes_at_wait;
	bool has_work = state->mirror->pending.length || has_chores(state);
	if (has_news || state->stopping || (has_work && notifier->wait == WAIT_UNTIL_WOKEN)) {
		notifier->wait = WAIT_NONE;
		eventfd_write(notifier->wake_fd, 1);
	}
}

/* Waits for a change, or for `timeout_ms` if that is not negative. */
static void wait_unlocking(Notifier *notifier, int timeout_ms)
{
	struct pollfd sources[] = {
		{ notifier->wake_fd, POLLIN, 0 },
		{ notifier->source_fd, POLLIN, 0 },
		{ notifier->mount_table_fd, POLLPRI, 0 },
	};
	notifier->changes_at_wait = count_changes(notifier);
	notifier->wait = timeout_ms < 0 ? WAIT_UNTIL_WOKEN : WAIT_TIMED;
	pthread_mutex_unlock(&notifier->state->lock);
	poll(sources, G_N_ELEMENTS(sources), timeout_ms);
	if (sources[0].revents)
		eventfd_read(notifier->wake_fd, &(eventfd_t){ 0 });
	pthread_mutex_lock(&notifier->state->lock);
	notifier->wait = WAIT_NONE;
}

static int64_t now_ms(void)
{
	return g_get_monotonic_time() / G_TIME_SPAN_MILLISECOND;
}

/* Waits until the source is quiet and no save is in progress, but not for ever. */
static void settle_unlocking(Notifier *notifier)
{
	const SharedState *state = notifier->state;
	int64_t began = now_ms();
	int64_t last_change = began;
	while (!state->stopping) {
		int64_t quiet_left = MIN(last_change + QUIET_MS, began + MAX_SETTLE_MS) - now_ms();
		bool saving = now_ms() < began + SAVE_PATIENCE_MS &&
			      source_is_saving(state->source, SAVE_PATIENCE_MS);
		if (quiet_left <= 0 && !saving)
			return;
		uint64_t changes = count_changes(notifier);
		wait_unlocking(notifier, saving ? QUIET_MS : (int)quiet_left);
		source_refresh(state->source);
		if (count_changes(notifier) != changes)
			last_change = now_ms();
	}
}

static Entry *find_entry(const Mirror *mirror, uint64_t inode_serial)
{
	return g_hash_table_lookup(mirror->by_serial, &(uint64_t){ serial_of_entry(inode_serial) });
}

static void announce_watched_entry_unlocking(Notifier *notifier, uint64_t serial)
{
	Mirror *mirror = notifier->state->mirror;
	Entry *entry = find_entry(mirror, serial);
	if (!entry)
		return;
	entry_hold(entry);
	mirror_update_entry(mirror, entry);
	if (entry->pending)
		announce_entry_unlocking(notifier->announcer, entry);
	entry_release(mirror, entry);
}

static void announce_watched_folder_unlocking(Notifier *notifier, uint64_t serial)
{
	Mirror *mirror = notifier->state->mirror;
	const Entry *entry = find_entry(mirror, serial);
	if (serial == ROOT_SERIAL)
		announce_folder_unlocking(notifier->announcer, mirror->root);
	else if (entry && entry->folder && serial == entry->folder->serial)
		announce_folder_unlocking(notifier->announcer, entry->folder);
}

static void announce_watched_unlocking(Notifier *notifier, guint max_folders)
{
	const GArray *serials = notifier->watched;
	for (guint i = 0; i < serials->len; i++)
		announce_watched_entry_unlocking(notifier, g_array_index(serials, uint64_t, i));
	for (guint i = 0; i < MIN(serials->len, max_folders); i++)
		announce_watched_folder_unlocking(notifier, g_array_index(serials, uint64_t, i));
}

static void find_watchers_unlocking(Notifier *notifier)
{
	SharedState *state = notifier->state;
	state->had_request = false;
	pthread_mutex_unlock(&state->lock);
	watchers_find(state->device, notifier->watched);
	pthread_mutex_lock(&state->lock);
}

static void begin_round_unlocking(Notifier *notifier)
{
	const SharedState *state = notifier->state;
	settle_unlocking(notifier);
	bool contexts_changed = notifier->generation != source_generation(state->source);
	notifier->changes = count_changes(notifier);
	notifier->generation = source_generation(state->source);
	notifier->must_sweep |= contexts_changed;
	/* After one `find`, the kernel knows every folder, and a round takes seconds. */
	bool will_take_long = contexts_changed || notifier->folders_left > FOLDERS_A_TICK ||
			      state->mirror->pending.length > FEW_ENTRIES;
	if (will_take_long && state->mirror->entry_count > FEW_ENTRIES) {
		find_watchers_unlocking(notifier);
		announce_watched_unlocking(notifier, MAX_URGENT_FOLDERS);
	}
	notifier->folders_left = state->mirror->folders.length;
}

static void update_next_folder_unlocking(Notifier *notifier)
{
	Mirror *mirror = notifier->state->mirror;
	GList *next = g_queue_pop_head_link(&mirror->folders);
	g_queue_push_tail_link(&mirror->folders, next);
	notifier->folders_left--;

	Folder *folder = next->data;
	inode_hold(&folder->inode);
	if (folder->entry || folder == mirror->root)
		mirror_update_folder(mirror, folder);
	inode_release(mirror, &folder->inode);

	pthread_mutex_unlock(&notifier->state->lock); /* readers go first */
	sched_yield();
	pthread_mutex_lock(&notifier->state->lock);
}

/* Where no event will come, changes have to be looked for. */
static void check_unwatched_unlocking(Notifier *notifier)
{
	const SharedState *state = notifier->state;
	if (state->had_request) /* to go through every process costs too much for an idle daemon */
		find_watchers_unlocking(notifier);
	source_refresh(state->source);
	announce_watched_unlocking(notifier, G_MAXUINT);
	notifier->folders_left = MIN(state->mirror->folders.length, FOLDERS_A_TICK);
}

/* Waits for a change; or, if there are chores, until the next tick, and then does one. */
static void idle_unlocking(Notifier *notifier)
{
	const SharedState *state = notifier->state;
	bool had_chores = has_chores(state);
	wait_unlocking(notifier, had_chores ? (int)MAX(notifier->next_tick_ms - now_ms(), 0) : -1);
	if (had_chores && now_ms() < notifier->next_tick_ms)
		return;
	notifier->next_tick_ms = now_ms() + TICK_MS;
	if (!had_chores)
		return;
	if (state->mirror->has_garbage)
		source_renew(state->source);
	else
		check_unwatched_unlocking(notifier);
	state->mirror->has_garbage = false;
}

static bool is_round_over(const Notifier *notifier)
{
	return !notifier->state->mirror->pending.length && !notifier->folders_left;
}

static void step_unlocking(Notifier *notifier)
{
	const SharedState *state = notifier->state;
	source_refresh(state->source);
	if (count_changes(notifier) != notifier->changes)
		begin_round_unlocking(notifier);

	/* Some of this is done even if changes never cease, so that every file gets its turn. */
	int64_t until = now_ms() + QUIET_MS;
	while (!is_round_over(notifier) && now_ms() < until) {
		Entry *entry = g_queue_peek_head(&state->mirror->pending);
		if (entry)
			announce_entry_unlocking(notifier->announcer, entry);
		else
			update_next_folder_unlocking(notifier);
	}
	if (!is_round_over(notifier) || state->stopping ||
	    count_changes(notifier) != notifier->changes)
		return;
	if (notifier->must_sweep) /* every folder has been updated in this generation */
		source_sweep(state->source);
	else
		idle_unlocking(notifier);
	notifier->must_sweep = false;
}

/*
 * Gives the thread a descriptor table of its own, without /dev/fuse. Otherwise a daemon that is
 * killed during an announcement would wait for its own answer, and could never die.
 */
static void leave_descriptors(Notifier *notifier)
{
	pthread_mutex_lock(&notifier->state->lock); /* so that no file of a request is copied */
	if (unshare(CLONE_FILES) == 0)
		close(notifier->fuse_fd);
	pthread_mutex_unlock(&notifier->state->lock);
}

static void *run(void *data)
{
	Notifier *notifier = data;
	leave_descriptors(notifier);
	announcer_introduce(notifier->announcer);

	pthread_mutex_lock(&notifier->state->lock);
	while (!notifier->state->stopping)
		step_unlocking(notifier);
	pthread_mutex_unlock(&notifier->state->lock);
	return NULL;
}

static void notifier_free(Notifier *notifier)
{
	close(notifier->wake_fd);
	close(notifier->mount_table_fd);
	g_array_unref(notifier->watched);
	g_free(notifier);
}

Notifier *notifier_start(SharedState *state, Announcer *announcer, int source_fd, int fuse_fd,
			 GError **error)
{
	Notifier *notifier = g_new(Notifier, 1);
	*notifier = (Notifier){
		.state = state,
		.announcer = announcer,
		.wake_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK),
		.source_fd = source_fd,
		.mount_table_fd = open(MOUNT_TABLE, O_RDONLY | O_CLOEXEC),
		.fuse_fd = fuse_fd,
		.watched = g_array_new(FALSE, FALSE, sizeof(uint64_t)),
	};
	sigset_t all, before; /* signals must reach the request thread, to end its loop */
	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &before);
	int failure = pthread_create(&notifier->thread, NULL, run, notifier);
	pthread_sigmask(SIG_SETMASK, &before, NULL);
	if (failure) {
		error_set(error, "cannot start a thread: %s", g_strerror(failure));
		g_clear_pointer(&notifier, notifier_free);
	}
	return notifier;
}

void notifier_stop(Notifier *notifier)
{
	pthread_mutex_lock(&notifier->state->lock);
	notifier->state->stopping = true;
	notifier_wake(notifier);
	pthread_mutex_unlock(&notifier->state->lock);
	pthread_join(notifier->thread, NULL);
	notifier_free(notifier);
}
