/* A mount's processes: the command that waits, the daemon, and the janitor that outlives it. */
#include "ctxfs/base/error.h"
#include "daemon.h"
#include "mountpoint.h"
#include "tree/status.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <syslog.h>
#include <unistd.h>

#define FUSE_DEVICE "/dev/fuse"
#define LOG_PREFIX "ctxfs: "

static bool check_device(GError **error)
{
	int fd = open(FUSE_DEVICE, O_RDWR | O_CLOEXEC);
	if (fd >= 0) {
		close(fd);
		return true;
	}
	return error_set(
		error,
		"cannot open " FUSE_DEVICE ": %s; %s, or use 'ctxfs show', which needs no mount",
		g_strerror(errno),
		errno == EACCES ? "ask for read and write access to it"
				: "run 'modprobe fuse' (in a container, pass --device /dev/fuse)");
}

/* So that none of our files becomes a standard stream, which detaching would replace. */
static void fill_standard_streams(void)
{
	int null = -1;
	do
		null = open("/dev/null", O_RDWR);
	while (null >= 0 && null <= STDERR_FILENO);
	if (null >= 0)
		close(null);
}

/* Leaves the terminal, and the pipes of a caller such as $(ctxfs mount). */
static void detach_from_caller(void)
{
	setsid();
	int null = open("/dev/null", O_RDWR);
	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
		dup2(null, fd);
	close(null);
}

/* Closes what was inherited, but for the standard three and these two. */
static void close_all_but(int one, int other)
{
	int highest = MAX(one, other);
	for (int fd = STDERR_FILENO + 1; fd < highest; fd++)
		if (fd != one && fd != other)
			close(fd);
	closefrom(highest + 1);
}

/* Cleans up after a daemon that is killed. libfuse's auto_unmount does that for root alone. */
static void start_janitor(Site *site)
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
	detach_from_caller();
	close_all_but(life[0], STDERR_FILENO);
	if (TEMP_FAILURE_RETRY(read(life[0], &(char){ 0 }, 1)) == 0)
		site_clean(site);
	_exit(0);
}

G_GNUC_PRINTF(2, 0)
static void log_to_syslog(enum fuse_log_level level, const char *format, va_list values)
{
	if (g_str_has_prefix(format, LOG_PREFIX)) /* syslog adds its own */
		format += strlen(LOG_PREFIX);
	vsyslog((int)level, format, values);
}

/* Mounts at `site`, which is locked, and links to it. */
static struct fuse_session *occupy(Daemon *daemon, const Site *site, GError **error)
{
	struct fuse_session *session =
		site_prepare(site, error) ? daemon_attach(daemon, error) : NULL;
	if (session && !site_link(site, error)) {
		fuse_session_unmount(session);
		g_clear_pointer(&session, fuse_session_destroy);
	}
	return session;
}

static MountResult serve(Daemon *daemon, Site *site, GError **error)
{
	struct fuse_session *session = occupy(daemon, site, error);
	if (!session) {
		site_clean(site);
		return MOUNT_FAILED;
	}
	site_unlock(site);
	if (!daemon->config
		     ->foreground) { /* only now: libfuse's complaints were wanted on stderr */
		openlog("ctxfs", LOG_PID, LOG_USER);
		fuse_set_log_func(log_to_syslog);
	}
	if (chdir("/") < 0) /* so as not to keep a disk busy */
		fuse_log(FUSE_LOG_WARNING, "ctxfs: cannot leave the current folder\n");
	start_janitor(site);
	bool served = daemon_serve(daemon, session, error);
	site_clean(site);
	fuse_log(FUSE_LOG_INFO, "ctxfs: unmounted\n");
	return served ? MOUNT_ENDED : MOUNT_FAILED;
}

/* The daemon writes once to `ready`: a line feed, or why it has given up. */
static MountResult await_daemon(int ready, Site *site, GError **error)
{
	char word[PIPE_BUF] = "";
	ssize_t length = TEMP_FAILURE_RETRY(read(ready, word, sizeof(word) - 1));
	close(ready);
	if (*word == '\n')
		return MOUNT_READY;
	site_clean(site);
	error_set(error, "%s",
		  length > 0 ? word : "the daemon did not start; run 'ctxfs mount -f' to see why");
	return MOUNT_FAILED;
}

static MountResult serve_in_background(Daemon *daemon, Site *site, GError **error)
{
	int ready[2] = { -1, -1 };
	pid_t child = pipe2(ready, O_CLOEXEC) == 0 ? fork() : -1;
	if (child != 0) {
		close(ready[1]);
		site_unlock(site); /* the child still has the lock */
		return await_daemon(ready[0], site, error);
	}
	detach_from_caller();
	close_all_but(ready[1], site->lock);
	daemon->ready = ready[1];
	MountResult result = serve(daemon, site, error);
	if (result == MOUNT_FAILED && daemon->herald_id)
		fuse_log(FUSE_LOG_ERR, "ctxfs: %s\n", (*error)->message);
	else if (result == MOUNT_FAILED)
		dprintf(daemon->ready, "%s", (*error)->message);
	return result;
}

static MountResult join_mount(const MountConfig *config, const Site *site, const MountRecord *mount,
			      GError **error)
{
	if (strcmp(mount->source, config->repository) != 0)
		error_set(error, "'%s' is already mounted at '%s'; unmount it first", mount->source,
			  config->mount_point);
	else if (config->foreground || !status_agrees(site->folder, config))
		error_set(error, "already mounted at '%s'%s; run 'ctxfs unmount' first",
			  config->mount_point, config->foreground ? "" : ", with other options");
	else if (site_link(site, error))
		return MOUNT_ALREADY;
	return MOUNT_FAILED;
}

MountResult mount_run(const MountConfig *config, GError **error)
{
	fill_standard_streams();
	g_autoptr(Site) site = check_device(error) ? site_choose(config, error) : NULL;
	if (!site)
		return MOUNT_FAILED;
	site_lock(site);
	site_clear_dead_mount(site);
	g_autoptr(GPtrArray) table = mount_table_read();
	const MountRecord *mount = site_find_mount(site, table);
	if (mount)
		return join_mount(config, site, mount, error);

	Daemon daemon = { .config = config, .folder = site->folder, .ready = -1 };
	return config->foreground ? serve(&daemon, site, error)
				  : serve_in_background(&daemon, site, error);
}

bool mount_remove(const char *mount_point, GError **error)
{
	g_autoptr(Site) site = site_at(mount_point);
	site_lock(site);
	bool is_mounted = site_is_mounted(site);
	if (!is_mounted && !site->link)
		return error_set(error, "no ctxfs is mounted at '%s'; name the mount point",
				 mount_point);
	if (is_mounted && !site_unmount(site, error))
		return false;
	site_clean(site);
	return true;
}
