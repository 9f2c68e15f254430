/* The FUSE session: mounting it, serving it and ending it. */
#include "daemon.h"

#include "ctxfs/base/display.h"
#include "ctxfs/base/error.h"
#include "ctxfs/base/mount_table.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/mman.h>
#include <unistd.h>

#define SAVE_PATIENCE_MS 250
#define SAVE_POLL_US 200

static struct fuse_session *session_new(Daemon *daemon)
{
	struct fuse_lowlevel_ops operations = { 0 };
	operations_add_reads(&operations);
	operations_add_writes(&operations);

	g_autofree char *source = g_strconcat("fsname=", daemon->config->repository, NULL);
	g_autofree char *options = NULL;
	fuse_opt_add_opt(&options, "rw,nosuid,nodev,subtype=ctxfs");
	fuse_opt_add_opt_escaped(&options, source);
	const char *words[] = { "ctxfs", "-o", options, NULL };
	struct fuse_args arguments = FUSE_ARGS_INIT(3, (char **)words);
	struct fuse_session *session =
		fuse_session_new(&arguments, &operations, sizeof(operations), daemon);
	fuse_opt_free_args(&arguments);
	return session;
}

/* libfuse and fusermount3 print their complaints; the first line of them becomes the error. */
static bool mount_quietly(struct fuse_session *session, const char *folder, GError **error)
{
	int complaints = memfd_create("complaints", MFD_CLOEXEC);
	int real_stderr = dup(STDERR_FILENO);
	dup2(complaints, STDERR_FILENO);
	bool mounted = fuse_session_mount(session, folder) == 0;
	dup2(real_stderr, STDERR_FILENO);
	close(real_stderr);

	char text[256] = "";
	if (pread(complaints, text, sizeof(text) - 1, 0) > 0)
		text[strcspn(text, "\n")] = '\0';
	close(complaints);
	return mounted || error_set(error,
				    "cannot mount at '%s' (%s); install fuse3 and check that you "
				    "may use it, or use 'ctxfs show'",
				    folder, text);
}

/* The device of the mount that is at the daemon's folder now, or 0. */
static dev_t mounted_device(const Daemon *daemon)
{
	g_autoptr(GPtrArray) table = mount_table_read();
	const MountRecord *mount = mount_table_find(table, daemon->folder);
	return mount ? mount->device : 0;
}

struct fuse_session *daemon_attach(Daemon *daemon, GError **error)
{
	struct fuse_session *session = session_new(daemon);
	if (!session) {
		error_set(error, "cannot start a FUSE session");
		return NULL;
	}
	if (!mount_quietly(session, daemon->folder, error)) {
		fuse_session_destroy(session);
		return NULL;
	}
	daemon->device = mounted_device(daemon);
	daemon->session_fd = fuse_session_fd(session);
	return session;
}

static void log_trouble(Daemon *daemon)
{
	SourceStatus status = source_status(daemon->source);
	if (status.overflows > daemon->logged.overflows)
		fuse_log(FUSE_LOG_NOTICE,
			 "ctxfs: too many changes at once; reading everything again\n");
	if (status.unwatched && !daemon->logged.unwatched)
		fuse_log(FUSE_LOG_NOTICE,
			 "ctxfs: some files cannot be watched (%u of %u watches in use); checking "
			 "those on each read\n",
			 status.watches, status.max_watches);
	daemon->logged.overflows = status.overflows;
	daemon->logged.unwatched = MAX(daemon->logged.unwatched, status.unwatched);
}

void daemon_refresh(Daemon *daemon)
{
	int64_t deadline = g_get_monotonic_time() + SAVE_PATIENCE_MS * G_TIME_SPAN_MILLISECOND;
	source_refresh(daemon->source);
	while (source_is_saving(daemon->source, SAVE_PATIENCE_MS) &&
	       g_get_monotonic_time() < deadline) {
		g_usleep(SAVE_POLL_US);
		source_refresh(daemon->source);
	}
	log_trouble(daemon);
}

void daemon_meet_herald(Daemon *daemon, pid_t id)
{
	daemon->herald_id = id;
	g_autofree char *repository = display_text(daemon->config->repository);
	g_autofree char *point = display_text(daemon->config->mount_point);
	fuse_log(FUSE_LOG_INFO, "ctxfs: serving '%s' at '%s'\n", repository, point);
	if (daemon->ready >= 0)
		dprintf(daemon->ready, "\n");
}

static bool open_source(Daemon *daemon, GError **error)
{
	const LaunchOptions *launch = daemon->config->launch;
	daemon->source = source_new();
	daemon->news = source_watch(daemon->source, daemon->config->max_watches);
	daemon->mirror = mirror_new(daemon->config, daemon->source);
	if (launch->project_only && !source_confine(daemon->source, launch->repository, error))
		return false;
	/* The root can be watched without any request, so it cannot wait for one. */
	mirror_survey(daemon->mirror, daemon->mirror->root);
	return true;
}

static void daemon_init(Daemon *daemon)
{
	pthread_mutex_init(&daemon->lock, NULL);
	daemon->uid = getuid();
	daemon->gid = getgid();
	daemon->password = g_uuid_string_random();
	daemon->doorbell = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
	daemon->mount_news = open(MOUNT_TABLE, O_RDONLY | O_CLOEXEC);
	daemon->alias_folder.is_folder = true;
	daemon->snapshots =
		g_hash_table_new_full(NULL, NULL, (GDestroyNotify)g_byte_array_unref, NULL);
}

static void daemon_clear(Daemon *daemon)
{
	mirror_free(daemon->mirror);
	source_free(daemon->source);
	g_hash_table_unref(daemon->snapshots);
	close(daemon->doorbell);
	close(daemon->mount_news);
	g_free(daemon->password);
	pthread_mutex_destroy(&daemon->lock);
}

bool daemon_serve(Daemon *daemon, struct fuse_session *session, GError **error)
{
	daemon_init(daemon);
	fuse_set_signal_handlers(session);
	bool started = open_source(daemon, error) &&
		       (herald_start(daemon) || error_set(error, "cannot start a thread"));
	LoopEnd end = started ? loop_run(session) : LOOP_FAILED;
	if (started && end == LOOP_FAILED)
		error_set(error, "lost the connection to the kernel");

	/* After a lazy unmount, another mount may be at the folder, and libfuse would remove it. */
	dev_t device = mounted_device(daemon);
	if (device == daemon->device || end == LOOP_UNMOUNTED || device == 0)
		fuse_session_unmount(session);
	fuse_remove_signal_handlers(session);
	fuse_session_destroy(session); /* which also ends a poke that waits for its answer */
	if (started)
		herald_stop(daemon);
	daemon_clear(daemon);
	return end != LOOP_FAILED;
}
