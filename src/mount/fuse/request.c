#include "request.h"

#include "../tree/inodes.h"
#include "../tree/mirror.h"
#include "../tree/names.h"

#include <errno.h>
#include <string.h>

#define FOR_GOOD_S (365.0 * 24 * 60 * 60)
#define SECTOR_SIZE 512
#define SAVE_PATIENCE_MS 250
#define SAVE_POLL_US 200

Server *request_enter(fuse_req_t request)
{
	Server *server = fuse_req_userdata(request);
	pthread_mutex_lock(&server->state->lock);
	server->state->had_request = true;
	return server;
}

void request_leave(Server *server)
{
	notifier_wake(server->notifier);
	pthread_mutex_unlock(&server->state->lock);
}

static void log_trouble(Server *server)
{
	SourceStatus status = source_status(server->state->source);
	if (status.overflows > server->logged.overflows)
		fuse_log(FUSE_LOG_NOTICE,
			 "ctxfs: too many changes at once; reading everything again\n");
	if (status.unwatched && !server->logged.unwatched)
		fuse_log(FUSE_LOG_NOTICE,
			 "ctxfs: some files cannot be watched (%u of %u watches in use); checking "
			 "those on each read\n",
			 status.watches, status.max_watches);
	server->logged.overflows = status.overflows;
	server->logged.unwatched = MAX(server->logged.unwatched, status.unwatched);
}

void request_refresh(Server *server)
{
	Source *source = server->state->source;
	int64_t deadline = g_get_monotonic_time() + SAVE_PATIENCE_MS * G_TIME_SPAN_MILLISECOND;
	source_refresh(source);
	while (source_is_saving(source, SAVE_PATIENCE_MS) && g_get_monotonic_time() < deadline) {
		g_usleep(SAVE_POLL_US);
		source_refresh(source);
	}
	log_trouble(server);
}

Inode *request_inode(const Server *server, fuse_ino_t id)
{
	return id == FUSE_ROOT_ID ? &server->state->mirror->root->inode : (Inode *)(uintptr_t)id;
}

bool request_is_from_notifier(const Server *server, fuse_req_t request)
{
	return announcer_is_caller(server->announcer, fuse_req_ctx(request)->pid);
}

static struct stat status_of(const Server *server, const Inode *inode)
{
	struct stat status = { .st_nlink = 1, .st_uid = server->uid, .st_gid = server->gid };
	status.st_mode = inode->is_folder ? S_IFDIR | 0555 : S_IFREG | 0444;
	int64_t mtime_us = 0;
	if (!inode->is_folder) {
		const Version *version = (Version *)inode;
		status.st_ino = serial_of_file(version->entry, version->format);
		status.st_size = (off_t)version->size;
		status.st_blocks = (status.st_size + SECTOR_SIZE - 1) / SECTOR_SIZE;
		mtime_us = version->mtime_us;
	} else if (!announcer_is_alias_folder(server->announcer, inode)) {
		status.st_ino = ((Folder *)inode)->serial;
		mtime_us = ((Folder *)inode)->mtime_us;
	}
	status.st_mtim =
		(struct timespec){ mtime_us / G_USEC_PER_SEC, mtime_us % G_USEC_PER_SEC * 1000 };
	status.st_atim = status.st_ctim = status.st_mtim;
	return status;
}

/*
 * A folder's name is cached, or each open would cost a request for each folder on the way. That is
 * safe, since all that is asked of the folder comes here; unless a file could take over the name,
 * or the notifier's rmdir is about to kill the inode.
 */
static bool may_cache_name(const Server *server, const Inode *inode)
{
	if (!inode->is_folder || announcer_is_alias_folder(server->announcer, inode))
		return false;
	const Folder *folder = (Folder *)inode;
	return mirror_has_folder(server->state->mirror, folder) &&
	       !announcer_is_removing(server->announcer, folder->entry) &&
	       !strstr(folder->entry->name, ".context");
}

static double status_timeout(const Inode *inode)
{
	return inode->is_folder ? 0 : FOR_GOOD_S;
}

void request_reply_entry(Server *server, fuse_req_t request, Inode *inode)
{
	if (!inode) {
		fuse_reply_err(request, ENOENT);
		return;
	}
	struct fuse_entry_param entry = {
		.ino = (uintptr_t)inode,
		.attr = status_of(server, inode),
		.attr_timeout = status_timeout(inode),
		.entry_timeout = may_cache_name(server, inode) ? FOR_GOOD_S : 0,
	};
	if (fuse_reply_entry(request, &entry) == 0)
		inode_count_lookup(inode);
	inode_release(server->state->mirror, inode);
}

void request_reply_status(const Server *server, fuse_req_t request, const Inode *inode)
{
	struct stat status = status_of(server, inode);
	fuse_reply_attr(request, &status, status_timeout(inode));
}
