#include "case_rule.h"

#include "ctxfs/base/path.h"

#include <string.h>

/* POSIX has no call for this. So it looks for an entry of the folder in the other letter case. */
static CaseRule find_case_rule(Source *source, Node *folder)
{
	g_autoptr(Listing) listing = node_list(source, folder);
	for (guint i = 0; i < listing->entries->len; i++) {
		const char *name = g_array_index(listing->entries, ListingEntry, i).name;
		g_autofree char *other = path_in_other_case(name);
		if (strcmp(other, name) == 0)
			continue;
		g_autofree char *path = path_join(folder->file.path, other);
		g_auto(Probe) probe = source->backend->probe(source->backend, path, &folder->probe);
		bool is_found = probe.type != SOURCE_ABSENT && probe.type != SOURCE_UNREADABLE;
		return is_found && listing_type_of(listing, other) == SOURCE_ABSENT ? CASE_IGNORED
										    : CASE_COUNTS;
	}
	return CASE_UNKNOWN;
}

bool node_ignores_case(Source *source, Node *folder)
{
	if (source->confinement.repository)
		return false;
	if (folder->case_rule == CASE_UNKNOWN)
		folder->case_rule = find_case_rule(source, folder);
	return folder->case_rule == CASE_IGNORED;
}
