/* The request thread's state, and what its FUSE operations have in common. */
#pragma once

#include "../notify/notifier.h"

#include <fuse_lowlevel.h>

/* Only the request thread uses this. It is the user data of the FUSE session. */
typedef struct {
	SharedState *state;
	Announcer *announcer;
	Notifier *notifier;
	uid_t uid; /* the owner of every file */
	gid_t gid;
	GHashTable *snapshots; /* a GByteArray of entries for each open folder */
	SourceStatus logged;   /* the trouble that the log has been told of */
	int *ready_fd;         /* see daemon_serve() */
} Server;

/* The server, with the shared state locked until the end of the scope. */
typedef Server LockedServer;

/* Takes the lock. Keep the result in a g_autoptr(LockedServer). */
Server *request_enter(fuse_req_t request);

/* Wakes the notifier if the request has left work for it, and releases the lock. */
void request_leave(Server *server);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LockedServer, request_leave)

/*
 * Takes in every change to the source. If a save in place has begun, it waits a moment for that to
 * end, and keeps the lock meanwhile.
 */
void request_refresh(Server *server);

/* The inode that the kernel calls `id`. The kernel's lookup keeps it alive during the request. */
Inode *request_inode(const Server *server, fuse_ino_t id);

/* Whether `request` is part of an announcement. */
bool request_is_from_notifier(const Server *server, fuse_req_t request);

/* Gives the kernel a reference to `inode` and releases the caller's hold; ENOENT if it is NULL. */
void request_reply_entry(Server *server, fuse_req_t request, Inode *inode);

/* Replies with what stat() should say of `inode`. */
void request_reply_status(const Server *server, fuse_req_t request, const Inode *inode);
