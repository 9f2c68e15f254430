#include "ctxfs/source/letter_case.h"

#include "case_rule.h"
#include "ctxfs/base/path.h"

bool source_ignores_case(Source *source, const char *folder)
{
	const SourceFile *found = source_find_any(source, folder);
	return found->type == SOURCE_FOLDER && node_ignores_case(source, (Node *)found);
}

/* A new string with `folder` and, as the folder lists it, `name`. */
static char *join_stored(Source *source, const char *folder, const char *name)
{
	const SourceFile *found = source_find(source, folder);
	g_autoptr(Listing) listing =
		found->type == SOURCE_FOLDER ? source_list(source, found) : NULL;
	bool is_other = listing && listing_type_of(listing, name) == SOURCE_ABSENT;
	for (guint i = 0; is_other && i < listing->entries->len; i++) {
		const char *stored = g_array_index(listing->entries, ListingEntry, i).name;
		if (path_equal_any_case(stored, name))
			return path_join(folder, stored);
	}
	return path_join(folder, name);
}

static char *find_stored(Source *source, const char *repository, const char *path)
{
	if (path_equal_any_case(repository, path))
		return g_strdup(repository);
	if (!path[1])
		return g_strdup(path);
	g_autofree char *above = g_path_get_dirname(path);
	g_autofree char *folder = find_stored(source, repository, above);
	return join_stored(source, folder, path_name(path));
}

char *source_stored_path(Source *source, const char *repository, const char *path)
{
	bool may_differ = *path == '/' && source_ignores_case(source, repository) &&
			  path_is_below_any_case(repository, path);
	return may_differ ? find_stored(source, repository, path) : g_strdup(path);
}
