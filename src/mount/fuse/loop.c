/*
 * The request loop. It is libfuse's own, but for two things: it lingers after a request, and no
 * signal can slip in just before it sleeps.
 */
#include "loop.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <unistd.h>

/*
 * One open is three requests in quick succession, and to wake a CPU takes longer than any of them.
 */
#define LINGER_US 100

static void sleep_until_request(struct fuse_session *session)
{
	sigset_t all, before;
	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &before);
	if (!fuse_session_exited(session))
		ppoll(&(struct pollfd){ fuse_session_fd(session), POLLIN, 0 }, 1, NULL, &before);
	pthread_sigmask(SIG_SETMASK, &before, NULL);
}

static bool is_disconnected(int fd)
{
	struct pollfd state = { .fd = fd };
	return TEMP_FAILURE_RETRY(poll(&state, 1, 0)) == 1 && (state.revents & POLLERR);
}

LoopEnd loop_run(struct fuse_session *session)
{
	int fd = fuse_session_fd(session);
	fcntl(fd, F_SETFL, fcntl(fd, F_GETFL) | O_NONBLOCK);
	struct fuse_buf request = { 0 };
	int64_t linger_until = 0;
	int result = -EINTR;
	while (!fuse_session_exited(session)) {
		result = fuse_session_receive_buf(session, &request);
		if (result > 0) {
			fuse_session_process_buf(session, &request);
			linger_until = g_get_monotonic_time() + LINGER_US;
		} else if (result != -EAGAIN && result != -EINTR) {
			break;
		} else if (g_get_monotonic_time() < linger_until) {
			sched_yield();
		} else {
			sleep_until_request(session);
		}
	}
	free(request.mem);
	/* libfuse also gives 0 if a signal comes during the read. */
	if (result == 0 && is_disconnected(fd))
		return LOOP_UNMOUNTED;
	return fuse_session_exited(session) ? LOOP_SIGNALLED : LOOP_FAILED;
}
