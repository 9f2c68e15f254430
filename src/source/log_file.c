#include "ctxfs/source/log_file.h"

#include "ctxfs/base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define BLOCK_BYTES ((size_t)128 << 10)
#define LINE_MAX_BYTES ((size_t)LOG_LINE_MAX_MIB << 20)

struct LogFile {
	int fd;
	char *buffer;
	size_t room;
	size_t start, searched, end; /* of the next line, of its part with no line feed, of all */
	bool is_too_long;            /* the start of the next line was dropped */
};

LogFile *log_file_open(const char *path, GError **error)
{
	struct stat status;
	if (stat(path, &status) == 0 && !S_ISREG(status.st_mode)) {
		error_set(error, "cannot read '%s': it is not a regular file", path);
		return NULL;
	}
	int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
	if (fd < 0) {
		error_set(error, "cannot read '%s': %s", path, g_strerror(errno));
		return NULL;
	}
	LogFile *log = g_new(LogFile, 1);
	*log = (LogFile){ .fd = fd, .buffer = g_malloc(2 * BLOCK_BYTES), .room = 2 * BLOCK_BYTES };
	return log;
}

void log_file_close(LogFile *log)
{
	close(log->fd);
	g_free(log->buffer);
	g_free(log);
}

/* Reads one more block behind the line that has begun. */
static ssize_t read_block(LogFile *log)
{
	if (log->end - log->start > LINE_MAX_BYTES) {
		log->is_too_long = true;
		log->start = log->end;
	}
	log->searched = log->end -= log->start;
	if (log->start)
		memmove(log->buffer, log->buffer + log->start, log->end);
	log->start = 0;
	if (log->room - log->end < BLOCK_BYTES)
		log->buffer = g_realloc(log->buffer, log->room *= 2);

	ssize_t length = read(log->fd, log->buffer + log->end, BLOCK_BYTES);
	log->end += (size_t)MAX(length, 0);
	return length;
}

LogStatus log_file_next(LogFile *log, Span *line)
{
	const char *feed;
	while (!(feed = memchr(log->buffer + log->searched, '\n', log->end - log->searched))) {
		ssize_t length = read_block(log);
		if (length < 0)
			return LOG_FAILED;
		if (length == 0) {
			*line = (Span){ log->buffer, log->is_too_long ? 0 : log->end };
			return log->end || log->is_too_long ? LOG_UNFINISHED : LOG_END;
		}
	}
	*line = (Span){ log->buffer + log->start, feed - log->buffer - log->start };
	log->start = log->searched = feed + 1 - log->buffer;
	bool is_too_long = log->is_too_long || line->length > LINE_MAX_BYTES;
	log->is_too_long = false;
	return is_too_long ? LOG_TOO_LONG : LOG_LINE;
}

gint64 file_modified_us(const char *path)
{
	struct stat status;
	if (stat(path, &status) != 0)
		return 0;
	return (gint64)status.st_mtim.tv_sec * G_USEC_PER_SEC + status.st_mtim.tv_nsec / 1000;
}
