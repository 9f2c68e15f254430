/*
 * The operations that write. They change nothing: the notifier's succeed, so that the kernel tells
 * watchers, and everyone else gets EROFS. A read-only mount would raise no events at all.
 */
#include "../tree/mirror.h"
#include "operations.h"
#include "request.h"

#include <errno.h>

/* FUSE's callbacks have many parameters that a refusal has no use for. */
#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters)

static void on_setattr(fuse_req_t request, fuse_ino_t id, struct stat *status, int to_set,
		       struct fuse_file_info *file)
{
	g_autoptr(LockedServer) server = request_enter(request);
	if (request_is_from_notifier(server, request))
		request_reply_status(server, request, request_inode(server, id));
	else
		fuse_reply_err(request, EROFS);
}

static void on_mkdir(fuse_req_t request, fuse_ino_t parent, const char *name, mode_t mode)
{
	g_autoptr(LockedServer) server = request_enter(request);
	if (request_is_from_notifier(server, request))
		request_reply_entry(server, request,
				    mirror_lookup(server->state->mirror,
						  (Folder *)request_inode(server, parent), name));
	else
		fuse_reply_err(request, EROFS);
}

static void on_mknod(fuse_req_t request, fuse_ino_t parent, const char *name, mode_t mode,
		     dev_t device)
{
	on_mkdir(request, parent, name, mode);
}

static void on_unlink(fuse_req_t request, fuse_ino_t parent, const char *name)
{
	g_autoptr(LockedServer) server = request_enter(request);
	fuse_reply_err(request, request_is_from_notifier(server, request) ? 0 : EROFS);
}

static void on_rmdir(fuse_req_t request, fuse_ino_t parent, const char *name)
{
	g_autoptr(LockedServer) server = request_enter(request);
	if (!request_is_from_notifier(server, request)) {
		fuse_reply_err(request, EROFS);
		return;
	}
	request_refresh(server);
	fuse_reply_err(request, announcer_remove_folder(server->announcer) ? 0 : ENOTEMPTY);
}

static void on_symlink(fuse_req_t request, const char *target, fuse_ino_t parent, const char *name)
{
	fuse_reply_err(request, EROFS);
}

static void on_link(fuse_req_t request, fuse_ino_t id, fuse_ino_t parent, const char *name)
{
	fuse_reply_err(request, EROFS);
}

static void on_rename(fuse_req_t request, fuse_ino_t parent, const char *name,
		      fuse_ino_t new_parent, const char *new_name, unsigned flags)
{
	fuse_reply_err(request, EROFS);
}

static void on_setxattr(fuse_req_t request, fuse_ino_t id, const char *name, const char *value,
			size_t size, int flags)
{
	fuse_reply_err(request, EROFS);
}

static void on_removexattr(fuse_req_t request, fuse_ino_t id, const char *name)
{
	fuse_reply_err(request, EROFS);
}

// NOLINTEND(misc-unused-parameters)

void operations_add_writes(struct fuse_lowlevel_ops *operations)
{
	operations->setattr = on_setattr;
	operations->mkdir = on_mkdir;
	operations->mknod = on_mknod;
	operations->unlink = on_unlink;
	operations->rmdir = on_rmdir;
	operations->symlink = on_symlink;
	operations->link = on_link;
	operations->rename = on_rename;
	operations->setxattr = on_setxattr;
	operations->removexattr = on_removexattr;
}
