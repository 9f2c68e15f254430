#include "request.h"

#include <errno.h>
#include <string.h>

#define FOR_GOOD_S (365.0 * 24 * 60 * 60)
#define SECTOR_SIZE 512

Daemon *request_enter(fuse_req_t request)
{
	Daemon *daemon = fuse_req_userdata(request);
	pthread_mutex_lock(&daemon->lock);
	daemon->was_asked = true;
	return daemon;
}

void request_leave(Daemon *daemon)
{
	herald_alert(daemon);
	pthread_mutex_unlock(&daemon->lock);
}

Inode *inode_of(const Daemon *daemon, fuse_ino_t id)
{
	return id == FUSE_ROOT_ID ? &daemon->mirror->root->inode : (Inode *)(uintptr_t)id;
}

bool is_from_herald(const Daemon *daemon, fuse_req_t request)
{
	return daemon->herald_id && fuse_req_ctx(request)->pid == daemon->herald_id;
}

static struct stat status_of(const Daemon *daemon, const Inode *inode)
{
	struct stat status = { .st_nlink = 1, .st_uid = daemon->uid, .st_gid = daemon->gid };
	status.st_mode = inode->is_folder ? S_IFDIR | 0555 : S_IFREG | 0444;
	int64_t mtime_us = 0;
	if (!inode->is_folder) {
		const Version *version = (Version *)inode;
		status.st_ino = serial_of_file(version->entry, version->format);
		status.st_size = (off_t)version->size;
		status.st_blocks = (status.st_size + SECTOR_SIZE - 1) / SECTOR_SIZE;
		mtime_us = version->mtime_us;
	} else if (inode != &daemon->alias_folder) {
		status.st_ino = ((Folder *)inode)->serial;
		mtime_us = ((Folder *)inode)->mtime_us;
	}
	status.st_mtim =
		(struct timespec){ mtime_us / G_USEC_PER_SEC, mtime_us % G_USEC_PER_SEC * 1000 };
	status.st_atim = status.st_ctim = status.st_mtim;
	return status;
}

bool folder_exists(const Daemon *daemon, const Folder *folder)
{
	const Entry *entry = folder->entry;
	return folder == daemon->mirror->root ||
	       (entry && (entry->kind == ENTRY_FOLDER || entry->kind == ENTRY_FOLDER_LINK));
}

/*
 * A folder's name is cached, or each open would cost a request for each folder on the way. That is
 * safe, since all that is asked of the folder comes here; unless a file could take over the name,
 * or the herald's rmdir is about to kill the inode.
 */
static bool may_cache_name(const Daemon *daemon, const Inode *inode)
{
	if (!inode->is_folder || inode == &daemon->alias_folder)
		return false;
	const Folder *folder = (Folder *)inode;
	bool is_doomed = daemon->act.kind == ACT_REMOVE && daemon->act.entry == folder->entry;
	return folder_exists(daemon, folder) && !is_doomed &&
	       !strstr(folder->entry->name, ".context");
}

static double status_timeout(const Inode *inode)
{
	return inode->is_folder ? 0 : FOR_GOOD_S;
}

void reply_entry(Daemon *daemon, fuse_req_t request, Inode *inode)
{
	if (!inode) {
		fuse_reply_err(request, ENOENT);
		return;
	}
	struct fuse_entry_param entry = {
		.ino = (uintptr_t)inode,
		.attr = status_of(daemon, inode),
		.attr_timeout = status_timeout(inode),
		.entry_timeout = may_cache_name(daemon, inode) ? FOR_GOOD_S : 0,
	};
	inode->lookups++;
	if (fuse_reply_entry(request, &entry) != 0 && inode != &daemon->alias_folder)
		inode_forget(daemon->mirror, inode, 1);
}

void reply_status(const Daemon *daemon, fuse_req_t request, const Inode *inode)
{
	struct stat status = status_of(daemon, inode);
	fuse_reply_attr(request, &status, status_timeout(inode));
}
