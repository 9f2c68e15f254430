/* A mount's processes: the command that waits, the daemon, and the janitor that outlives it. */
#include "ctxfs/base/error.h"
#include "daemon.h"
#include "fuse/connect.h"
#include "mountpoint.h"
#include "probe.h"
#include "process.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <syslog.h>
#include <unistd.h>

#define LOG_PREFIX "ctxfs: "

/* Cleans up after a daemon that is killed. libfuse's auto_unmount does that for root alone. */
static void start_janitor(Mountpoint *point)
{
	int life[2];
	if (pipe2(life, O_CLOEXEC) < 0)
		return;
	if (fork() != 0) {
		close(life[0]); /* the other end is closed by our death */
		return;
	}
	prctl(PR_SET_NAME, "mount-janitor"); /* so that `pkill -9 ctxfs` spares it */
	signal(SIGTERM, SIG_IGN);
	process_detach(life[0], -1);
	if (TEMP_FAILURE_RETRY(read(life[0], &(char){ 0 }, 1)) == 0)
		mountpoint_clean(point);
	_exit(0);
}

G_GNUC_PRINTF(2, 0)
static void log_to_syslog(enum fuse_log_level level, const char *format, va_list values)
{
	if (g_str_has_prefix(format, LOG_PREFIX)) /* syslog adds its own */
		format += strlen(LOG_PREFIX);
	vsyslog((int)level, format, values);
}

/* Mounts at `point`, which is locked, and links to it. */
static Daemon *mount_and_link(const MountConfig *config, const Mountpoint *point, GError **error)
{
	g_autoptr(Daemon) daemon =
		mountpoint_prepare(point, error) ? daemon_new(config, point->folder, error) : NULL;
	return daemon && mountpoint_link(point, error) ? g_steal_pointer(&daemon) : NULL;
}

/* Makes this process the daemon, and returns when the mount has ended. */
static MountResult serve(const MountConfig *config, Mountpoint *point, int *ready, GError **error)
{
	Daemon *daemon = mount_and_link(config, point, error);
	if (!daemon) {
		mountpoint_clean(point);
		return MOUNT_FAILED;
	}
	point->device = daemon_device(daemon);
	mountpoint_unlock(point);
	/* Not before now, since libfuse's complaints about mounting are read from stderr. */
	if (!config->foreground) {
		openlog("ctxfs", LOG_PID, LOG_USER);
		fuse_set_log_func(log_to_syslog);
	}
	if (chdir("/") < 0) /* so as not to keep a disk busy */
		fuse_log(FUSE_LOG_WARNING, "ctxfs: cannot leave the current folder\n");
	start_janitor(point);
	bool served = daemon_serve(daemon, ready, error);
	daemon_free(daemon);
	mountpoint_clean(point);
	fuse_log(FUSE_LOG_INFO, "ctxfs: unmounted\n");
	return served ? MOUNT_ENDED : MOUNT_FAILED;
}

/* The daemon writes once to `ready`: a line feed, or why it has given up. */
static MountResult await_daemon(int ready, Mountpoint *point, GError **error)
{
	char word[PIPE_BUF] = "";
	ssize_t length = TEMP_FAILURE_RETRY(read(ready, word, sizeof(word) - 1));
	close(ready);
	if (*word == '\n')
		return MOUNT_READY;
	mountpoint_clean(point);
	error_set(error, "%s",
		  length > 0 ? word : "the daemon did not start; run 'ctxfs mount -f' to see why");
	return MOUNT_FAILED;
}

static MountResult serve_in_background(const MountConfig *config, Mountpoint *point, GError **error)
{
	int ready[2] = { -1, -1 };
	pid_t child = pipe2(ready, O_CLOEXEC) == 0 ? fork() : -1;
	if (child != 0) {
		close(ready[1]);
		mountpoint_unlock(point); /* the child still has the lock */
		return await_daemon(ready[0], point, error);
	}
	process_detach(ready[1], point->lock);
	MountResult result = serve(config, point, &ready[1], error);
	if (result == MOUNT_FAILED && ready[1] < 0) /* the command has already returned */
		fuse_log(FUSE_LOG_ERR, "ctxfs: %s\n", (*error)->message);
	else if (result == MOUNT_FAILED)
		dprintf(ready[1], "%s", (*error)->message);
	return result;
}

/* Uses the daemon that is serving `repository` at `point`, if it does what `config` asks. */
static bool join_mount(const MountConfig *config, const Mountpoint *point, const char *repository,
		       ProbeResult daemon, GError **error)
{
	const char *path = config->mount_point;
	if (strcmp(repository, config->repository) != 0)
		return error_set(error, "'%s' is already mounted at '%s'; unmount it first",
				 repository, path);
	if (daemon == PROBE_SILENT)
		return error_set(
			error,
			"already mounted at '%s', but its daemon does not answer; continue it "
			"if it is stopped, or run 'ctxfs unmount' first",
			path);
	if (config->foreground || daemon == PROBE_OTHER_OPTIONS)
		return error_set(error, "already mounted at '%s'%s; run 'ctxfs unmount' first",
				 path, config->foreground ? "" : ", with other options");
	return mountpoint_link(point, error);
}

static bool is_gone(const char *repository)
{
	return access(repository, F_OK) < 0 && errno == ENOENT;
}

MountResult mount_run(const MountConfig *config, GError **error)
{
	signal(SIGXFSZ, SIG_IGN); /* so that a write past `ulimit -f` fails, and can be undone */
	g_autoptr(Mountpoint) point =
		connect_check_device(error) ? mountpoint_claim(config, error) : NULL;
	if (!point)
		return MOUNT_FAILED;

	g_autofree char *mounted = mountpoint_repository(point);
	if (mounted) {
		ProbeResult daemon = probe_mount(point->folder, config);
		if (daemon != PROBE_DEAD && !is_gone(mounted))
			return join_mount(config, point, mounted, daemon, error) ? MOUNT_ALREADY
										 : MOUNT_FAILED;
		if (!mountpoint_unmount(point, error))
			return MOUNT_FAILED;
	}
	return config->foreground ? serve(config, point, &(int){ -1 }, error)
				  : serve_in_background(config, point, error);
}

bool mount_remove(const char *mount_point, GError **error)
{
	return mountpoint_remove(mount_point, error);
}
