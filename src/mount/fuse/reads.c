/*
 * The operations that read. A file's name is never cached, so each open comes here and takes in
 * every change before it; all else about a file is cached for good, since a version never changes.
 */
#include "../tree/inodes.h"
#include "../tree/mirror.h"
#include "../tree/names.h"
#include "ctxfs/base/display.h"
#include "operations.h"
#include "request.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define BLOCK_SIZE 4096

static void on_init(G_GNUC_UNUSED void *data, struct fuse_conn_info *connection)
{
	connection->want &=
		~(FUSE_CAP_AUTO_INVAL_DATA | FUSE_CAP_READDIRPLUS | FUSE_CAP_SPLICE_READ);
}

/* Both threads are running now, so reads are answered and watchers are told. */
static void say_ready(Server *server)
{
	g_autofree char *repository = display_text(server->state->config->repository);
	g_autofree char *point = display_text(server->state->config->mount_point);
	fuse_log(FUSE_LOG_INFO, "ctxfs: serving '%s' at '%s'\n", repository, point);
	if (*server->ready_fd < 0)
		return;
	dprintf(*server->ready_fd, "\n");
	close(*server->ready_fd);
	*server->ready_fd = -1;
}

static void on_lookup(fuse_req_t request, fuse_ino_t parent_id, const char *name)
{
	g_autoptr(LockedServer) server = request_enter(request);
	if (announcer_recognise(server->announcer, fuse_req_ctx(request)->pid, name))
		say_ready(server);
	if (strlen(name) > NAME_MAX) {
		fuse_reply_err(request, ENAMETOOLONG);
		return;
	}

	Inode *parent = request_inode(server, parent_id);
	Inode *inode = NULL;
	bool is_answered = request_is_from_notifier(server, request)
				   ? announcer_lookup(server->announcer, parent, name, &inode)
				   : announcer_is_alias_folder(server->announcer, parent);
	if (!is_answered) {
		request_refresh(server);
		inode = mirror_lookup(server->state->mirror, (Folder *)parent, name);
	}
	request_reply_entry(server, request, inode);
}

static void on_forget(fuse_req_t request, fuse_ino_t id, uint64_t lookups)
{
	g_autoptr(LockedServer) server = request_enter(request);
	inode_forget(server->state->mirror, request_inode(server, id), lookups);
	fuse_reply_none(request);
}

/* Takes in what has changed. Returns 0, or ENOENT if `folder` is gone. */
static int check_folder(Server *server, Folder *folder)
{
	request_refresh(server);
	if (folder->entry)
		mirror_update_entry(server->state->mirror, folder->entry);
	return mirror_has_folder(server->state->mirror, folder) ? 0 : ENOENT;
}

/* The same, and it brings the entries of `folder` up to date. */
static int refresh_folder(Server *server, Folder *folder)
{
	int error = check_folder(server, folder);
	if (!error)
		mirror_update_folder(server->state->mirror, folder);
	return error;
}

static int refresh_inode(Server *server, Inode *inode)
{
	bool is_mirrored = inode->is_folder && !announcer_is_alias_folder(server->announcer, inode);
	return is_mirrored ? refresh_folder(server, (Folder *)inode) : 0;
}

static void on_getattr(fuse_req_t request, fuse_ino_t id, G_GNUC_UNUSED struct fuse_file_info *file)
{
	g_autoptr(LockedServer) server = request_enter(request);
	Inode *inode = request_inode(server, id);
	int error = refresh_inode(server, inode);
	if (error)
		fuse_reply_err(request, error);
	else
		request_reply_status(server, request, inode);
}

static void on_access(fuse_req_t request, fuse_ino_t id, int mask)
{
	g_autoptr(LockedServer) server = request_enter(request);
	Inode *inode = request_inode(server, id);
	int error = refresh_inode(server, inode);
	if (!error && mask & W_OK)
		error = EROFS;
	if (!error && mask & X_OK && !inode->is_folder)
		error = EACCES;
	fuse_reply_err(request, error);
}

static void on_open(fuse_req_t request, G_GNUC_UNUSED fuse_ino_t id, struct fuse_file_info *file)
{
	g_autoptr(LockedServer) server = request_enter(request);
	bool writes = (file->flags & O_ACCMODE) != O_RDONLY || file->flags & O_TRUNC;
	file->keep_cache = true;
	if (writes && !request_is_from_notifier(server, request))
		fuse_reply_err(request, EROFS);
	else
		fuse_reply_open(request, file);
}

/* Replies with up to `size` bytes of `spans`, from `offset` on. */
static void reply_spans(fuse_req_t request, const GArray *spans, size_t offset, size_t size)
{
	g_autofree char *data = g_malloc(size + 1);
	size_t length = 0;
	for (guint i = 0; i < spans->len && length < size; i++) {
		Span span = g_array_index(spans, Span, i);
		size_t skipped = MIN(offset, span.length);
		size_t taken = MIN(span.length - skipped, size - length);
		memcpy(data + length, span.data + skipped, taken);
		offset -= skipped;
		length += taken;
	}
	fuse_reply_buf(request, data, length);
}

static void on_read(fuse_req_t request, fuse_ino_t id, size_t size, off_t offset,
		    G_GNUC_UNUSED struct fuse_file_info *file)
{
	g_autoptr(LockedServer) server = request_enter(request);
	const Version *version = (Version *)request_inode(server, id);
	g_autofree char *path = entry_path(version->entry);
	g_autofree char *head = answer_head(version->answer, version->format, path);
	g_autoptr(GArray) spans = rope_spans(answer_body(version->answer, version->format));
	g_array_prepend_vals(spans, (Span[]){ text_of(head) }, 1);
	reply_spans(request, spans, offset, size);
}

/* An open folder's entries, as the kernel reads them. */
typedef struct {
	fuse_req_t request;
	GByteArray *bytes;
} Snapshot;

static void snapshot_add(Snapshot *snapshot, const char *name, mode_t type, uint64_t serial)
{
	GByteArray *bytes = snapshot->bytes;
	guint start = bytes->len;
	size_t size = fuse_add_direntry(snapshot->request, NULL, 0, name, NULL, 0);
	g_byte_array_set_size(bytes, start + size);
	fuse_add_direntry(snapshot->request, (char *)bytes->data + start, size, name,
			  &(struct stat){ .st_ino = serial, .st_mode = type }, bytes->len);
}

static void snapshot_add_entry(Snapshot *snapshot, const Mirror *mirror, const Entry *entry)
{
	if (entry->kind == ENTRY_FOLDER)
		snapshot_add(snapshot, entry->name, S_IFDIR, serial_of_folder(entry));
	Formats listed = formats_listed(mirror, entry, entry->kind);
	for (Format format = 0; format < FORMAT_COUNT; format++) {
		g_autofree char *name =
			listed & FORMAT_BIT(format) ? name_of_file(entry, format) : NULL;
		if (name)
			snapshot_add(snapshot, name, S_IFREG, serial_of_file(entry, format));
	}
}

static void snapshot_take(Snapshot snapshot, const Mirror *mirror, const Folder *folder)
{
	g_byte_array_set_size(snapshot.bytes, 0);
	snapshot_add(&snapshot, ".", S_IFDIR, folder->serial);
	snapshot_add(&snapshot, "..", S_IFDIR,
		     (folder->entry ? folder->entry->parent : folder)->serial);
	GHashTableIter entries;
	g_hash_table_iter_init(&entries, folder->entries);
	for (void *entry; g_hash_table_iter_next(&entries, NULL, &entry);)
		snapshot_add_entry(&snapshot, mirror, entry);
}

static void on_opendir(fuse_req_t request, fuse_ino_t id, struct fuse_file_info *file)
{
	g_autoptr(LockedServer) server = request_enter(request);
	Inode *inode = request_inode(server, id);
	int error = announcer_is_alias_folder(server->announcer, inode)
			    ? ENOENT
			    : check_folder(server, (Folder *)inode);
	if (error) {
		fuse_reply_err(request, error);
		return;
	}
	GByteArray *snapshot = g_byte_array_new();
	file->fh = (uintptr_t)snapshot;
	if (fuse_reply_open(request, file) == 0)
		g_hash_table_add(server->snapshots, snapshot);
	else
		g_byte_array_unref(snapshot);
}

static GByteArray *snapshot_of(const struct fuse_file_info *file)
{
	return (GByteArray *)(uintptr_t)file->fh;
}

/* Each pass from the start, as after rewinddir(), sees the folder as it is then. */
static void on_readdir(fuse_req_t request, fuse_ino_t id, size_t size, off_t offset,
		       struct fuse_file_info *file)
{
	g_autoptr(LockedServer) server = request_enter(request);
	GByteArray *snapshot = snapshot_of(file);
	if (offset == 0 || snapshot->len == 0) {
		Folder *folder = (Folder *)request_inode(server, id);
		if (refresh_folder(server, folder) != 0) {
			fuse_reply_buf(request, NULL, 0);
			return;
		}
		snapshot_take((Snapshot){ request, snapshot }, server->state->mirror, folder);
	}
	size_t start = MIN((size_t)offset, snapshot->len);
	fuse_reply_buf(request, (char *)snapshot->data + start, MIN(size, snapshot->len - start));
}

static void on_releasedir(fuse_req_t request, G_GNUC_UNUSED fuse_ino_t id,
			  struct fuse_file_info *file)
{
	g_autoptr(LockedServer) server = request_enter(request);
	g_hash_table_remove(server->snapshots, snapshot_of(file));
	fuse_reply_err(request, 0);
}

static void on_statfs(fuse_req_t request, G_GNUC_UNUSED fuse_ino_t id)
{
	fuse_reply_statfs(request,
			  &(struct statvfs){ .f_bsize = BLOCK_SIZE, .f_namemax = NAME_MAX });
}

void operations_add_reads(struct fuse_lowlevel_ops *operations)
{
	operations->init = on_init;
	operations->lookup = on_lookup;
	operations->forget = on_forget;
	operations->getattr = on_getattr;
	operations->access = on_access;
	operations->open = on_open;
	operations->read = on_read;
	operations->opendir = on_opendir;
	operations->readdir = on_readdir;
	operations->releasedir = on_releasedir;
	operations->statfs = on_statfs;
}
