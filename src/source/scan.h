/* Holds the tracked files against the work tree, with one listing for each folder. */
#pragma once

#include "file_list.h"

/*
 * Drops the deleted files from `list`, corrects the types of the others, and fills `plain_folders`.
 * Returns a new array of the entries of tracked folders that git does not track, as paths from the
 * list's git folder; or NULL if they are not all known. It calls the probe and list of the list's
 * `work_tree`, which must be the disk, from several threads at once.
 */
GPtrArray *scan_work_tree(FileList *list);
