/* Sorts the paths of a diff into changes and groups, by how their layers differ. */
#pragma once

#include "ctxfs/query/diff.h"

typedef struct Grouping Grouping;

/* Gives `diff` an empty list of changes, which the grouping fills. */
Grouping *grouping_new(Diff *diff);
void grouping_free(Grouping *grouping);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Grouping, grouping_free)

/* Counts `path` if its layers differ. It had `before` at `moved_from`, if that is not NULL. */
void grouping_add(Grouping *grouping, const Context *before, const Context *after, const char *path,
		  const char *moved_from);

/* Puts the changes, and the groups of each, in the order to report. */
void grouping_sort(Grouping *grouping);
