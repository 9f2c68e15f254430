/* The one way in which a parser refuses input for its size. docs/limits.md lists the limits. */
#pragma once

#include "ctxfs/base/error.h"

#include <stdbool.h>

/* Whether `amount` is at most `limit`. If not, the error reads "SUBJECT has over LIMIT UNIT". */
static inline bool limit_check(const char *subject, size_t amount, size_t limit, const char *unit,
			       GError **error)
{
	if (amount <= limit)
		return true;
	g_set_error(error, CTXFS_ERROR, CTXFS_ERROR_OVER_LIMIT, "%s has over %zu %s", subject,
		    limit, unit);
	return false;
}
