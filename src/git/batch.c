#include "batch.h"

#include "spawn.h"

#include <sys/socket.h>

/* On a socket, since a write to a pipe would raise SIGPIPE if git had died. */
static bool start(GitBatch *batch, const char *repository, const char *const *arguments,
		  GError **error)
{
	int socket = git_spawn_on_socket(repository, arguments, &batch->pid, error);
	batch->answers = socket < 0 ? NULL : fdopen(socket, "r");
	return batch->answers != NULL;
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
