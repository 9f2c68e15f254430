/* Waits for the editor, the disk and the clock, with nothing but poll(). */
#include "state.h"

#include <errno.h>
#include <poll.h>
#include <unistd.h>

#define READ_BYTES 65536

/* Reading pauses while this many messages wait, so that an editor cannot flood the server. */
#define MAX_WAITING_MESSAGES 256

/* Writes and empties `out`. Returns false if the editor is gone. */
static bool flush(int output, GString *out)
{
	for (size_t done = 0; done < out->len;) {
		ssize_t length = write(output, out->str + done, out->len - done);
		if (length >= 0)
			done += (size_t)length;
		else if (errno == EAGAIN)
			poll(&(struct pollfd){ output, POLLOUT, 0 }, 1, -1);
		else if (errno != EINTR)
			return false;
	}
	g_string_truncate(out, 0);
	return true;
}

/* The time until the next work is due; -1 if none is planned. */
static int idle_time_ms(const LspServer *server)
{
	int64_t work_at = server->check_at == NEVER ? server->tidy_at : server->check_at;
	int64_t due = MIN(server->refresh_at, work_at);
	if (!server->workspace || due == NEVER)
		return -1;
	int64_t left_us = due - g_get_monotonic_time();
	return (int)CLAMP(left_us / G_TIME_SPAN_MILLISECOND + 1, 0, G_MAXINT);
}

typedef enum {
	INPUT_NONE,
	INPUT_CAME,
	INPUT_ENDED,
} Input;

static Input await_input(LspServer *server, int input, int timeout_ms)
{
	struct pollfd news[1 + WORKSPACE_NEWS_COUNT] = { { input, POLLIN, 0 } };
	bool listens = server->workspace && !server->has_disk_news;
	for (size_t i = 0; i < WORKSPACE_NEWS_COUNT; i++)
		news[1 + i] =
			(struct pollfd){ listens ? server->workspace->news[i] : -1, POLLIN, 0 };
	if (poll(news, G_N_ELEMENTS(news), timeout_ms) < 0)
		return errno == EINTR ? INPUT_NONE : INPUT_ENDED;
	for (size_t i = 0; i < WORKSPACE_NEWS_COUNT; i++)
		server->has_disk_news |= news[1 + i].revents != 0;
	if (!news[0].revents)
		return INPUT_NONE;

	char bytes[READ_BYTES];
	ssize_t length = read(input, bytes, sizeof(bytes));
	if (length <= 0)
		return length < 0 && (errno == EINTR || errno == EAGAIN) ? INPUT_NONE : INPUT_ENDED;
	lsp_server_receive(server, bytes, (size_t)length);
	return INPUT_CAME;
}

bool lsp_serve(LspHost host, int input, int output)
{
	g_autoptr(GString) out = g_string_new(NULL);
	g_autoptr(LspServer) server = lsp_server_new(host, out);
	bool is_busy = false, has_ended = false;
	while (flush(output, out) && !server->has_exited) {
		if (has_ended && g_queue_is_empty(&server->inbox))
			break;
		Input got =
			has_ended || server->inbox.length >= MAX_WAITING_MESSAGES
				? INPUT_NONE
				: await_input(server, input, is_busy ? 0 : idle_time_ms(server));
		has_ended |= got == INPUT_ENDED;
		is_busy = got != INPUT_NONE || lsp_server_work(server);
	}
	return server->is_shut_down;
}
