/* Takes the place of toml_library.cpp in a build without toml++, which Ubuntu 22.04 lacks. */
#include "ctxfs/base/error.h"
#include "toml_library.h"

TomlValue *toml_library_parse(Span text G_GNUC_UNUSED, int *error_line, GError **error)
{
	*error_line = 0;
	g_set_error_literal(error, CTXFS_ERROR, CTXFS_ERROR_OVER_LIMIT,
			    "this ctxfs was built without toml++, so it reads no TOML");
	return NULL;
}
