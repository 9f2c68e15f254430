/* Reads folders of rules, skills, commands or agents. What goes wrong becomes a decision. */
#pragma once

#include "ctxfs/engine/collector.h"

/* `path` is as spelled, and leads to `found`. For a folder, it returns whether to go in. */
typedef bool (*FolderVisitor)(Collector *collector, const char *path, const SourceFile *found,
			      void *data);

/* Visits `folder` and all below it, depth first. Links are followed, to each folder once. */
void folder_walk(Collector *collector, const char *folder, FolderVisitor visitor, void *data);

/* The same in the order of the names' bytes. A link to a folder is visited, but not entered. */
void folder_walk_plain(Collector *collector, const char *folder, FolderVisitor visitor, void *data);

/* A new list of the names in `folder`: sorted, or in the file system's order. Empty for a file. */
GPtrArray *folder_names(Collector *collector, const SourceFile *folder, bool sorted);
