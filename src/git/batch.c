#include "batch.h"

#include "ctxfs/base/error.h"
#include "spawn.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

/* On a socket, since a write to a pipe would raise SIGPIPE if git had died. */
static bool start(GitBatch *batch, const char *repository, const char *const *arguments,
		  GError **error)
{
	int ends[2];
	if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) < 0)
		return error_set(error, "cannot run git: %s", g_strerror(errno));
	fcntl(ends[0], F_SETFD, FD_CLOEXEC);
	bool started = git_spawn(repository, arguments, (int[]){ ends[1], ends[1], -1 },
				 &batch->pid, error);
	close(ends[1]);
	if (started)
		batch->answers = fdopen(ends[0], "r");
	else
		close(ends[0]);
	return started;
}

FILE *git_batch_send(GitBatch *batch, const char *repository, const char *const *arguments,
		     const char *request, size_t length, GError **error)
{
	if (!batch->answers && !start(batch, repository, arguments, error))
		return NULL;
	/* If git has died, the caller finds the end of the stream in place of an answer. */
	send(fileno(batch->answers), request, length, MSG_NOSIGNAL);
	return batch->answers;
}

void git_batch_stop(GitBatch *batch)
{
	if (!batch->answers)
		return;
	fclose(g_steal_pointer(&batch->answers));
	git_wait(batch->pid);
}
