/* The library's errors. Messages are lower case, with the failure first and the subject quoted. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define CTXFS_ERROR g_quark_from_static_string("ctxfs")

/* The codes of CTXFS_ERROR. */
typedef enum {
	CTXFS_ERROR_FAILED,
	CTXFS_ERROR_OVER_LIMIT, /* the input is past one of the limits of docs/limits.md */
} CtxfsError;

/* Sets `error` to CTXFS_ERROR_FAILED. Returns false. */
bool error_set(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);
