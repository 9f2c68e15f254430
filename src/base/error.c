#include "ctxfs/base/error.h"

bool error_set(GError **error, const char *format, ...)
{
	va_list values;
	va_start(values, format);
	g_propagate_error(error,
			  g_error_new_valist(CTXFS_ERROR, CTXFS_ERROR_FAILED, format, values));
	va_end(values);
	return false;
}
