#include "ctxfs/engine/folder_walk.h"

#include "ctxfs/base/path.h"

#include <string.h>

#define MAX_DEPTH 64
#define MAX_ENTRIES 20000

typedef struct {
	Collector *collector;
	FolderVisitor visitor;
	void *data;
	GHashTable *entered; /* of SourceFile */
	int entries_left;
	bool is_plain; /* as folder_walk_plain() does it */
	bool cut_short;
} Walk;

GPtrArray *folder_names(Collector *collector, const SourceFile *folder, bool sorted)
{
	GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
	collector_report_submodule(collector, SCOPE_PROJECT, KIND_RULE, folder);
	if (folder->type != SOURCE_FOLDER)
		return names;
	g_autoptr(Listing) listing = source_list(collector->source, folder);
	if (listing->error)
		collector_report(collector, SCOPE_PROJECT, KIND_RULE, folder->path,
				 DECISION_UNREADABLE,
				 (Cause){ .text = g_strerror(listing->error) });
	for (guint i = 0; i < listing->entries->len; i++)
		g_ptr_array_add(names,
				g_strdup(g_array_index(listing->entries, ListingEntry, i).name));
	if (sorted)
		paths_sort(names);
	return names;
}

/* `path` is as spelled. `direct` names the same entry, without the links on the way to it. */
static void visit(Walk *walk, const char *path, const char *direct, int depth)
{
	Source *source = walk->collector->source;
	if (!collector_has_name(walk->collector, SCOPE_PROJECT, KIND_RULE, direct))
		return;
	const SourceFile *found = source_find(source, direct);
	bool is_folder = found->type == SOURCE_FOLDER &&
			 !(walk->is_plain && depth > 0 && strcmp(found->path, direct) != 0);
	if (found->type == SOURCE_ABSENT) /* a link, which may be meant for a folder */
		collector_report_submodule(walk->collector, SCOPE_PROJECT, KIND_RULE, found);
	if (is_folder && !g_hash_table_add(walk->entered, (void *)found))
		return;
	if (!walk->visitor(walk->collector, path, found, walk->data) || !is_folder)
		return;

	g_autoptr(GPtrArray) names = folder_names(
		walk->collector, found, walk->is_plain || walk->collector->options->project_only);
	for (guint i = 0; i < names->len; i++) {
		if (depth == MAX_DEPTH || walk->entries_left == 0) {
			walk->cut_short = true;
			return;
		}
		walk->entries_left--;
		g_autofree char *child = path_join(path, names->pdata[i]);
		g_autofree char *direct_child = path_join(found->path, names->pdata[i]);
		visit(walk, child, direct_child, depth + 1);
	}
}

static void walk_from(Collector *collector, const char *folder, FolderVisitor visitor, void *data,
		      bool is_plain)
{
	g_autoptr(GHashTable) entered = g_hash_table_new(NULL, NULL);
	Walk walk = { collector, visitor, data, entered, MAX_ENTRIES, is_plain, false };
	visit(&walk, folder, folder, 0);
	if (!walk.cut_short)
		return;
	g_autofree char *limit = g_strdup_printf(
		"it has more than %d entries or %d levels, and the rest is not read", MAX_ENTRIES,
		MAX_DEPTH);
	collector_report(collector, SCOPE_PROJECT, KIND_RULE, folder, DECISION_OVER_LIMIT,
			 (Cause){ .text = limit });
}

void folder_walk(Collector *collector, const char *folder, FolderVisitor visitor, void *data)
{
	walk_from(collector, folder, visitor, data, false);
}

void folder_walk_plain(Collector *collector, const char *folder, FolderVisitor visitor, void *data)
{
	walk_from(collector, folder, visitor, data, true);
}
