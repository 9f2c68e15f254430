#include "survey.h"

#include <stdio.h>
#include <unistd.h>

#define FIRST_SHOWN_US G_TIME_SPAN_SECOND
#define REFRESH_US (100 * G_TIME_SPAN_MILLISECOND)

struct Progress {
	int paths_done, commits_done;
	GThread *painter; /* a thread, because much of the time can go on waiting for git */
	GAsyncQueue *end;
};

static void *paint(void *data)
{
	Progress *progress = data;
	if (g_async_queue_timeout_pop(progress->end, FIRST_SHOWN_US))
		return NULL;
	do {
		int done = g_atomic_int_get(&progress->paths_done);
		int commits = g_atomic_int_get(&progress->commits_done);
		if (commits)
			fprintf(stderr, WIPE_LINE "ctxfs: reading the history, %s so far",
				display_count(commits, "commit").text);
		else if (done)
			fprintf(stderr, WIPE_LINE "ctxfs: resolving, %s so far",
				display_count(done, "path").text);
		else
			fputs(WIPE_LINE "ctxfs: listing the repository's files", stderr);
	} while (!g_async_queue_timeout_pop(progress->end, REFRESH_US));
	fputs(WIPE_LINE, stderr);
	return NULL;
}

Progress *progress_start(bool is_hidden)
{
	Progress *progress = g_new0(Progress, 1);
	progress->end = g_async_queue_new();
	if (!is_hidden && isatty(STDERR_FILENO))
		progress->painter = g_thread_try_new("progress", paint, progress, NULL);
	return progress;
}

Survey progress_survey(Progress *progress, const Session *session)
{
	return (Survey){ session->resolver, &session->options,
			 .paths_done = &progress->paths_done };
}

int *progress_commits(Progress *progress)
{
	return &progress->commits_done;
}

void progress_end(Progress *progress)
{
	g_async_queue_push(progress->end, progress);
	if (progress->painter)
		g_thread_join(progress->painter);
	g_async_queue_unref(progress->end);
	g_free(progress);
}
