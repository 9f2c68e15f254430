/* Lists the files of a work tree, and of the submodules that are checked out in it. */
#pragma once

#include "file_list.h"

/* The `list_files` of a back end over the disk, which `backend` must outlive. */
FileList *work_tree_list_files(Backend *backend, const GitLayout *layout, GError **error);

/* The shell command that checks `submodule` of `parent` out, for the caller to free. */
char *work_tree_fetch_command(const FileList *parent, const RepoFile *submodule);

/* The real path of the root of `submodule` if it is checked out, for the caller to free; or NULL.
 */
char *work_tree_find_submodule(Backend *disk, const FileList *parent, const RepoFile *submodule);

/* `word` for a shell, in quotes only if it needs them. The caller frees it. */
char *shell_word(const char *word);
