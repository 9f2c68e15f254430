#include "daemon.h"

#include "ctxfs/base/error.h"
#include "ctxfs/base/mount_table.h"
#include "ctxfs/engine/client.h"
#include "fuse/connect.h"
#include "fuse/loop.h"
#include "tree/mirror.h"

#include <unistd.h>

struct Daemon {
	SharedState state;
	Server server;
	struct fuse_session *session; /* NULL once it has ended */
};

/* The device of the mount that is at `folder` now, or 0. */
static dev_t device_at(const char *folder)
{
	g_autoptr(GPtrArray) table = mount_table_read();
	const MountRecord *mount = mount_table_find(table, folder);
	return mount ? mount->device : 0;
}

Daemon *daemon_new(const MountConfig *config, const char *folder, GError **error)
{
	g_autoptr(Daemon) daemon = g_new0(Daemon, 1);
	daemon->state = (SharedState){ .config = config, .folder = folder };
	pthread_mutex_init(&daemon->state.lock, NULL);
	daemon->server = (Server){
		.state = &daemon->state,
		.announcer = announcer_new(&daemon->state),
		.uid = getuid(),
		.gid = getgid(),
		.snapshots =
			g_hash_table_new_full(NULL, NULL, (GDestroyNotify)g_byte_array_unref, NULL),
	};
	daemon->session = connect_mount(&daemon->server, error);
	if (!daemon->session)
		return NULL;
	daemon->state.device = device_at(folder);
	return g_steal_pointer(&daemon);
}

dev_t daemon_device(const Daemon *daemon)
{
	return daemon->state.device;
}

/* Reads the root of the repository, and starts the notifier. */
static bool start(Daemon *daemon, GError **error)
{
	SharedState *state = &daemon->state;
	const LaunchOptions *launch = state->config->launch;
	state->source = source_new();
	int source_fd = source_watch(state->source, state->config->max_watches);
	state->mirror = mirror_new(state->config, state->source);
	if (launch->project_only &&
	    !source_confine(state->source, launch->repository, launch->client->is_personal, error))
		return false;
	/* A program can watch the root without any request, so this cannot wait for one. */
	mirror_update_folder(state->mirror, state->mirror->root);
	daemon->server.notifier = notifier_start(state, daemon->server.announcer, source_fd,
						 fuse_session_fd(daemon->session), error);
	return daemon->server.notifier != NULL;
}

bool daemon_serve(Daemon *daemon, int *ready_fd, GError **error)
{
	daemon->server.ready_fd = ready_fd;
	fuse_set_signal_handlers(daemon->session);
	bool started = start(daemon, error);
	LoopEnd end = started ? loop_run(daemon->session) : LOOP_FAILED;
	if (started && end == LOOP_FAILED)
		error_set(error, "lost the connection to the kernel");

	/* After a lazy unmount, another mount may be at the folder, and libfuse would remove it. */
	dev_t device = device_at(daemon->state.folder);
	if (device == daemon->state.device || end == LOOP_UNMOUNTED || device == 0)
		fuse_session_unmount(daemon->session);
	fuse_remove_signal_handlers(daemon->session);
	g_clear_pointer(&daemon->session, fuse_session_destroy);
	g_clear_pointer(&daemon->server.notifier, notifier_stop);
	return end != LOOP_FAILED;
}

void daemon_free(Daemon *daemon)
{
	if (daemon->session) {
		fuse_session_unmount(daemon->session);
		fuse_session_destroy(daemon->session);
	}
	g_hash_table_unref(daemon->server.snapshots);
	announcer_free(daemon->server.announcer);
	g_clear_pointer(&daemon->state.mirror, mirror_free);
	g_clear_pointer(&daemon->state.source, source_free);
	pthread_mutex_destroy(&daemon->state.lock);
	g_free(daemon);
}
