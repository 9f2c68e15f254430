/*
 * Where the mount really is, when the mount point is a link inside the repository.
 *
 * A link is copied and moved with its repository, so it does not tell whose mount it leads to. The
 * folder's name does: it is NAME.IDENTITY-PLACE. IDENTITY is a hash of the repository's inode,
 * which a move keeps and a copy does not, and PLACE is a hash of the link's path.
 *
 * Each `link` here is a real path, and need not exist. The caller frees each result.
 */
#pragma once

#include "ctxfs/base/mount_table.h"

#include <stdbool.h>

/*
 * The folder for a new mount of `repository` at `link`, in the user's runtime folder or else the
 * cache folder. Only its parent is made. Returns NULL and sets `error` if neither can be used, or
 * if the folder would be inside `work_tree`.
 */
char *private_folder_choose(const char *link, const char *repository, const char *work_tree,
			    GError **error);

/* The folder of the mount that was made for `link`, in any runtime folder; or NULL. */
char *private_folder_find(const char *link);

/* The target of `link` if it has the form of a private folder; else NULL. */
char *private_folder_read_link(const char *link);

/*
 * Whether `mount` has to do with `link`, but serves nobody any more: its repository has moved to
 * where `link` is, or has left that place to another. False for a mount that is in use, whoever's.
 */
bool private_folder_is_abandoned(const MountRecord *mount, const char *link);
