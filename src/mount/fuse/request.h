/* What the FUSE operations have in common. */
#pragma once

#include "../daemon.h"

/* The daemon, locked until the end of the scope. */
typedef Daemon LockedDaemon;
Daemon *request_enter(fuse_req_t request);
void request_leave(Daemon *daemon);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LockedDaemon, request_leave)

Inode *inode_of(const Daemon *daemon, fuse_ino_t id);
bool is_from_herald(const Daemon *daemon, fuse_req_t request);
bool folder_exists(const Daemon *daemon, const Folder *folder);

/* Gives the kernel a reference to `inode`, or ENOENT if that is NULL. */
void reply_entry(Daemon *daemon, fuse_req_t request, Inode *inode);
void reply_status(const Daemon *daemon, fuse_req_t request, const Inode *inode);
