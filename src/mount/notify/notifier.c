/* The herald's loop: waits for changes to settle, finds what they touch, and pokes it. */
#include "../daemon.h"

#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <sys/eventfd.h>
#include <unistd.h>

#define QUIET_MS 10           /* a save by rename, or a checkout, is several events */
#define MAX_SETTLE_MS 200     /* for a tree that is never quiet */
#define SAVE_PATIENCE_MS 1000 /* for a save in place to be closed */
#define TICK_MS 1000          /* between looks at what cannot be watched; before garbage is swept */
#define FOLDERS_A_TICK 8      /* looked at in turn, for watchers that cannot be seen */
#define FEW_ENTRIES 200       /* so few are all poked sooner than their watchers are found */
#define MAX_URGENT_FOLDERS 200 /* past this it is a recursive watcher, with no favourites */

typedef struct {
	Daemon *daemon;
	uint64_t changes;    /* the source's count when the round began */
	uint64_t generation; /* likewise */
	int64_t next_tick_ms;
	guint surveys_left; /* of the round, from the head of Mirror.folders */
	bool must_sweep;
	GArray *watched; /* the inode numbers that were last seen to have watchers */
} Herald;

void herald_alert(Daemon *daemon)
{
	bool has_news = source_status(daemon->source).changes != daemon->changes_heard;
	bool has_work = daemon->mirror->pending.length || daemon->mirror->has_garbage ||
			source_status(daemon->source).unwatched;
	if (daemon->herald_state == HERALD_AWAKE)
		return;
	if (has_news || daemon->stopping || (has_work && daemon->herald_state == HERALD_ASLEEP)) {
		daemon->herald_state = HERALD_AWAKE;
		eventfd_write(daemon->doorbell, 1);
	}
}

/* Waits for news, or for `timeout_ms` if that is not negative. */
static void doze(Daemon *daemon, int timeout_ms)
{
	struct pollfd sources[] = {
		{ daemon->doorbell, POLLIN, 0 },
		{ daemon->news, POLLIN, 0 },
		{ daemon->mount_news, POLLPRI, 0 },
	};
	daemon->changes_heard = source_status(daemon->source).changes;
	daemon->herald_state = timeout_ms < 0 ? HERALD_ASLEEP : HERALD_DOZING;
	pthread_mutex_unlock(&daemon->lock);
	poll(sources, G_N_ELEMENTS(sources), timeout_ms);
	if (sources[0].revents)
		eventfd_read(daemon->doorbell, &(eventfd_t){ 0 });
	pthread_mutex_lock(&daemon->lock);
	daemon->herald_state = HERALD_AWAKE;
}

static int64_t now_ms(void)
{
	return g_get_monotonic_time() / G_TIME_SPAN_MILLISECOND;
}

static void settle(Daemon *daemon)
{
	int64_t began = now_ms();
	int64_t last_change = began;
	while (!daemon->stopping) {
		int64_t quiet_left = MIN(last_change + QUIET_MS, began + MAX_SETTLE_MS) - now_ms();
		bool saving = now_ms() < began + SAVE_PATIENCE_MS &&
			      source_is_saving(daemon->source, SAVE_PATIENCE_MS);
		if (quiet_left <= 0 && !saving)
			return;
		uint64_t changes = source_status(daemon->source).changes;
		doze(daemon, saving ? QUIET_MS : (int)quiet_left);
		source_refresh(daemon->source);
		if (source_status(daemon->source).changes != changes)
			last_change = now_ms();
	}
}

static void survey(Mirror *mirror, Folder *folder)
{
	folder_hold(folder);
	if (folder->entry || folder == mirror->root)
		mirror_survey(mirror, folder);
	folder_release(mirror, folder);
}

static void tell_watched_entry(Daemon *daemon, uint64_t serial)
{
	Entry *entry = g_hash_table_lookup(daemon->mirror->by_serial,
					   &(uint64_t){ serial_of_entry(serial) });
	if (!entry)
		return;
	entry_hold(entry);
	mirror_update(daemon->mirror, entry);
	if (entry->poke)
		poke_entry(daemon, entry);
	entry_release(daemon->mirror, entry);
}

static void tell_watched_folder(Daemon *daemon, uint64_t serial)
{
	Mirror *mirror = daemon->mirror;
	const Entry *entry =
		g_hash_table_lookup(mirror->by_serial, &(uint64_t){ serial_of_entry(serial) });
	if (serial == ROOT_SERIAL)
		poke_folder(daemon, mirror->root);
	else if (entry && entry->folder && serial == entry->folder->serial)
		poke_folder(daemon, entry->folder);
}

static void find_watchers(Herald *herald)
{
	Daemon *daemon = herald->daemon;
	daemon->was_asked = false;
	pthread_mutex_unlock(&daemon->lock);
	watchers_find(daemon->device, herald->watched);
	pthread_mutex_lock(&daemon->lock);
}

static void tell_watchers(Herald *herald, guint max_folders)
{
	const GArray *serials = herald->watched;
	for (guint i = 0; i < serials->len; i++)
		tell_watched_entry(herald->daemon, g_array_index(serials, uint64_t, i));
	for (guint i = 0; i < MIN(serials->len, max_folders); i++)
		tell_watched_folder(herald->daemon, g_array_index(serials, uint64_t, i));
}

static void begin_round(Herald *herald)
{
	Daemon *daemon = herald->daemon;
	settle(daemon);
	bool contexts_changed = herald->generation != source_generation(daemon->source);
	herald->changes = source_status(daemon->source).changes;
	herald->generation = source_generation(daemon->source);
	herald->must_sweep |= contexts_changed;
	/* After one `find`, the kernel knows every folder, and to poke them all takes seconds. */
	bool will_take_long = contexts_changed || herald->surveys_left > FOLDERS_A_TICK ||
			      daemon->mirror->pending.length > FEW_ENTRIES;
	if (will_take_long && daemon->mirror->entry_count > FEW_ENTRIES) {
		find_watchers(herald);
		tell_watchers(herald, MAX_URGENT_FOLDERS);
	}
	herald->surveys_left = daemon->mirror->folders.length;
}

static void survey_next(Herald *herald)
{
	Daemon *daemon = herald->daemon;
	GQueue *folders = &daemon->mirror->folders;
	GList *next = g_queue_pop_head_link(folders);
	g_queue_push_tail_link(folders, next);
	herald->surveys_left--;
	survey(daemon->mirror, next->data);

	pthread_mutex_unlock(&daemon->lock); /* readers go first */
	sched_yield();
	pthread_mutex_lock(&daemon->lock);
}

/* Where no event will come, changes have to be looked for. */
static void patrol(Herald *herald)
{
	Daemon *daemon = herald->daemon;
	if (daemon->was_asked) /* to go through every process is too dear for an idle daemon */
		find_watchers(herald);
	source_refresh(daemon->source);
	tell_watchers(herald, G_MAXUINT);
	herald->surveys_left = MIN(daemon->mirror->folders.length, FOLDERS_A_TICK);
}

static void rest(Herald *herald)
{
	Daemon *daemon = herald->daemon;
	Mirror *mirror = daemon->mirror;
	bool has_chores = mirror->has_garbage || source_status(daemon->source).unwatched;
	doze(daemon, has_chores ? (int)MAX(herald->next_tick_ms - now_ms(), 0) : -1);
	if (has_chores && now_ms() < herald->next_tick_ms)
		return;
	herald->next_tick_ms = now_ms() + TICK_MS;
	if (!has_chores)
		return;
	if (mirror->has_garbage)
		source_renew(daemon->source);
	else
		patrol(herald);
	mirror->has_garbage = false;
}

static void work(Herald *herald)
{
	Daemon *daemon = herald->daemon;
	source_refresh(daemon->source);
	if (source_status(daemon->source).changes != herald->changes)
		begin_round(herald);

	/* Some of this is done even if changes never cease, so that every file gets its turn. */
	int64_t until = now_ms() + QUIET_MS;
	Mirror *mirror = daemon->mirror;
	while ((mirror->pending.length || herald->surveys_left) && now_ms() < until) {
		if (mirror->pending.length)
			poke_entry(daemon, g_queue_peek_head(&mirror->pending));
		else
			survey_next(herald);
	}
	if (mirror->pending.length || herald->surveys_left || daemon->stopping ||
	    source_status(daemon->source).changes != herald->changes)
		return;
	if (herald->must_sweep) /* every folder has been surveyed in this generation */
		source_sweep(daemon->source);
	else
		rest(herald);
	herald->must_sweep = false;
}

/* Shows the request thread who the herald is. */
static void introduce_self(Daemon *daemon)
{
	g_autofree char *path = g_build_filename(daemon->folder, daemon->password, NULL);
	faccessat(AT_FDCWD, path, F_OK, 0);
}

/* With /dev/fuse in its table, a poke in flight would keep a killed daemon from dying. */
static void leave_descriptors(Daemon *daemon)
{
	pthread_mutex_lock(&daemon->lock); /* so that no file of a request is copied */
	if (unshare(CLONE_FILES) == 0)
		close(daemon->session_fd);
	pthread_mutex_unlock(&daemon->lock);
}

static void *run(void *data)
{
	Daemon *daemon = data;
	leave_descriptors(daemon);
	introduce_self(daemon);

	pthread_mutex_lock(&daemon->lock);
	Herald herald = { .daemon = daemon,
			  .watched = g_array_new(FALSE, FALSE, sizeof(uint64_t)) };
	while (!daemon->stopping)
		work(&herald);
	g_array_unref(herald.watched);
	pthread_mutex_unlock(&daemon->lock);
	return NULL;
}

bool herald_start(Daemon *daemon)
{
	sigset_t all, before;
	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &before);
	int error = pthread_create(&daemon->herald, NULL, run, daemon);
	pthread_sigmask(SIG_SETMASK, &before, NULL);
	return error == 0;
}

void herald_stop(Daemon *daemon)
{
	pthread_mutex_lock(&daemon->lock);
	daemon->stopping = true;
	herald_alert(daemon);
	pthread_mutex_unlock(&daemon->lock);
	pthread_join(daemon->herald, NULL);
}
