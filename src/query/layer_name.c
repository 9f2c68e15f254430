#include "ctxfs/query/layer_name.h"

#include "ctxfs/base/error.h"
#include "ctxfs/base/path.h"
#include "ctxfs/source/letter_case.h"

#include <string.h>

bool layer_name_find(Resolver *resolver, const char *path, LayerName *layer, GError **error)
{
	Source *source = resolver_source(resolver);
	const SourceFile *found = source_find_any(source, path);
	*layer = (LayerName){ .path = path };
	if (found->type == SOURCE_FILE) {
		g_autofree char *folder = g_path_get_dirname(found->path);
		layer->real = found->path;
		layer->any_case = source_ignores_case(source, folder);
	}
	SourceType type = source_peek(source, path);
	const char *name = path_name(path);
	if (type == SOURCE_ABSENT && *name == '<' && g_str_has_suffix(name, ">"))
		layer->path = name; /* a layer that is no file, such as a string in the settings */
	else if ((type == SOURCE_ABSENT && found->type != SOURCE_UNREADABLE) ||
		 type == SOURCE_FOLDER)
		return error_set(
			error,
			"unknown layer '%s': %s; 'ctxfs show --summary PATH' lists a path's layers",
			display_relative(resolver_launch(resolver)->launch->options, path),
			type == SOURCE_FOLDER ? "it is a folder" : "there is no such file");
	return true;
}

bool layer_name_is(const LayerName *layer, const Decision *decision)
{
	if (layer->any_case &&
	    (path_equal_any_case(layer->path, decision->spelled) ||
	     (decision->real && path_equal_any_case(layer->real, decision->real))))
		return true;
	return strcmp(layer->path, decision->file) == 0 ||
	       strcmp(layer->path, decision->spelled) == 0 ||
	       (layer->real && g_strcmp0(layer->real, decision->real) == 0);
}
