/* A system call on a FUSE mount has no time limit, so a child process makes it and can be killed.
 */
#include "probe.h"

#include "process.h"
#include "tree/status.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/statfs.h>
#include <sys/wait.h>
#include <unistd.h>

#define PATIENCE_MS 5000

static ProbeResult ask(const char *folder, const MountConfig *config)
{
	struct statfs status; /* stat() may still be answered from the cache */
	if (statfs(folder, &status) < 0 && (errno == ENOTCONN || errno == ECONNABORTED))
		return PROBE_DEAD;
	return !config || status_agrees(folder, config) ? PROBE_ALIVE : PROBE_OTHER_OPTIONS;
}

ProbeResult probe_mount(const char *folder, const MountConfig *config)
{
	ProbeResult result = PROBE_SILENT;
	int channel[2];
	if (pipe2(channel, O_CLOEXEC) < 0)
		return result;
	pid_t child = fork();
	if (child == 0) {
		process_detach(channel[1], -1);
		alarm(PATIENCE_MS / 1000 + 1); /* in case the parent is interrupted */
		result = ask(folder, config);
		_exit(write(channel[1], &result, sizeof(result)) < 0);
	}
	close(channel[1]);
	bool answered = poll(&(struct pollfd){ channel[0], POLLIN, 0 }, 1, PATIENCE_MS) > 0 &&
			read(channel[0], &result, sizeof(result)) > 0;
	close(channel[0]);

	/* If the daemon has read the request and then stopped, even a killed child has to wait. */
	if (answered)
		waitpid(child, NULL, 0);
	else if (child > 0)
		kill(child, SIGKILL);
	return result;
}
