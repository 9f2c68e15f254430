/* Lists the files of a revision or the index, and of each submodule at the commit named there. */
#pragma once

#include "file_list.h"

/*
 * A new list, which `disk` must outlive; or NULL, with `error` set, if git cannot read it. A
 * `revision` of NULL is the index.
 */
FileList *revision_list_files(Backend *disk, const char *repository, const char *revision,
			      GError **error);
