/* The library's errors. Messages are lower case, with the failure first and the subject quoted. */
#pragma once

#include <glib.h>

#define CTXFS_ERROR g_quark_from_static_string("ctxfs")

typedef enum {
	CTXFS_ERROR_FAILED,
	CTXFS_ERROR_OVER_LIMIT, /* the input is past one of the limits of docs/limits.md */
} CtxfsError;
