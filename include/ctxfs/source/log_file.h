/* A log of any size, read a line at a time. Unlike a source, this remembers and watches nothing. */
#pragma once

#include "ctxfs/base/text.h"

#define LOG_LINE_MAX_MIB 32

typedef struct LogFile LogFile;

/* Opens the regular file at `path`, for the caller to close. NULL, with `error` set, on failure. */
LogFile *log_file_open(const char *path, GError **error);

/* Closes and frees `log`. */
void log_file_close(LogFile *log);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LogFile, log_file_close)

/* What log_file_next() found. */
typedef enum {
	LOG_END,
	LOG_LINE,
	LOG_UNFINISHED, /* the last line, which has no line feed yet; the next call has it again */
	LOG_TOO_LONG,   /* a line past the limit, which is left out */
	LOG_FAILED,     /* errno says why */
} LogStatus;

/* Reads on. `line` lasts until the next call. After the end, a call finds what was added since. */
LogStatus log_file_next(LogFile *log, Span *line);

/* When the file at `path` last changed, in microseconds since 1970; 0 if nothing is there. */
gint64 file_modified_us(const char *path);
