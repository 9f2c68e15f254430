/* The FUSE operations. Each expects a Server as the session's user data. */
#pragma once

#include <fuse_lowlevel.h>

/* Fills in the operations that look up, list and read. */
void operations_add_reads(struct fuse_lowlevel_ops *operations);

/* Fills in the operations that write. They change nothing, and only the notifier's succeed. */
void operations_add_writes(struct fuse_lowlevel_ops *operations);
