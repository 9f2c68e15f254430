/* Lists the files of a revision, and of each submodule at the commit that the revision names. */
#pragma once

#include "file_list.h"

/* A new list, which `disk` must outlive; or NULL, with `error` set, if git cannot read it. */
FileList *revision_list_files(Backend *disk, const char *repository, const char *revision,
			      GError **error);
