#include "announce.h"

#include "../tree/inodes.h"
#include "../tree/mirror.h"
#include "../tree/names.h"
#include "ctxfs/base/path.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

typedef enum {
	ACT_NONE,
	ACT_MODIFY,
	ACT_CREATE,
	ACT_REMOVE,
} ActKind;

/* One change to one file or folder. The notifier's lookups are answered to suit it. */
typedef struct {
	ActKind kind;
	Entry *entry;
	const char *name; /* in the entry's folder */
	bool on_folder;   /* on the folder itself, rather than the file of `format` */
	Format format;
	Inode *alias; /* an old version, which for now has a name in the alias folder */
} Act;

struct Announcer {
	SharedState *state;
	char *secret_name; /* only the notifier knows to look it up */

	/* The lock guards the rest. */
	pid_t thread_id;    /* the notifier's, as requests give it; 0 until its introduction */
	Inode alias_folder; /* OWN_FOLDER/secret_name */
	Act act;            /* what the notifier is doing while it has dropped the lock */
};

Announcer *announcer_new(SharedState *state)
{
	Announcer *announcer = g_new0(Announcer, 1);
	announcer->state = state;
	announcer->secret_name = g_uuid_string_random();
	announcer->alias_folder = (Inode){ .holds = 1, .is_folder = true };
	return announcer;
}

void announcer_free(Announcer *announcer)
{
	g_free(announcer->secret_name);
	g_free(announcer);
}

/* gettid() would not do: a request gives the id in the pid namespace of the process that mounted.
 */
void announcer_introduce(const Announcer *announcer)
{
	g_autofree char *path = path_join(announcer->state->folder, announcer->secret_name);
	faccessat(AT_FDCWD, path, F_OK, 0);
}

bool announcer_recognise(Announcer *announcer, pid_t caller, const char *name)
{
	if (announcer->thread_id || strcmp(name, announcer->secret_name) != 0)
		return false;
	announcer->thread_id = caller;
	return true;
}

bool announcer_is_caller(const Announcer *announcer, pid_t caller)
{
	return announcer->thread_id && caller == announcer->thread_id;
}

/* The root of the mount, or -1 if something else is at its place by now. */
static int open_root(const SharedState *state)
{
	int root = open(state->folder, O_PATH | O_DIRECTORY | O_CLOEXEC);
	struct statx status;
	if (root < 0 || (statx(root, "", AT_EMPTY_PATH | AT_STATX_DONT_SYNC, 0, &status) == 0 &&
			 makedev(status.stx_dev_major, status.stx_dev_minor) == state->device))
		return root;
	close(root);
	return -1;
}

/* Raises IN_MODIFY, and then IN_CLOSE_WRITE. */
static void pretend_to_write(int root, const char *path)
{
	int fd = openat(root, path, O_WRONLY | O_CLOEXEC);
	if (fd < 0)
		return;
	futimens(fd, (struct timespec[]){ { .tv_nsec = UTIME_OMIT }, { .tv_nsec = UTIME_NOW } });
	close(fd);
}

static void pretend_to_remove_folder(int root, const char *path)
{
	/*
	 * This fails, but it has the name looked up again, and our answer stops it being cached. So
	 * no reader can walk into the dead inode if the folder comes back in the meantime.
	 */
	mkdirat(root, path, 0);
	unlinkat(root, path, AT_REMOVEDIR);
}

static void make_call(int root, const Act *act, const char *path)
{
	if (act->kind == ACT_MODIFY)
		pretend_to_write(root, path);
	else if (act->kind == ACT_CREATE && act->on_folder)
		mkdirat(root, path, 0);
	else if (act->kind == ACT_CREATE)
		mknodat(root, path, S_IFREG, 0);
	else if (act->kind == ACT_REMOVE && act->on_folder)
		pretend_to_remove_folder(root, path);
	else if (act->kind == ACT_REMOVE)
		unlinkat(root, path, 0);
	else /* a lookup that finds nothing, so that the kernel lets go of the last alias */
		faccessat(root, path, F_OK, 0);
}

/* Makes the system calls of `act` at `path`, which is relative to the root of the mount. */
static void perform_unlocking(Announcer *announcer, Act act, const char *path)
{
	SharedState *state = announcer->state;
	if (state->config->no_events || state->stopping)
		return;
	announcer->act = act;
	pthread_mutex_unlock(&state->lock);
	int root = open_root(state);
	if (root >= 0) {
		make_call(root, &act, path);
		close(root);
	}
	pthread_mutex_lock(&state->lock);
	announcer->act = (Act){ 0 };
	state->mirror->events_sent += act.kind != ACT_NONE;
}

static void perform_by_name_unlocking(Announcer *announcer, Act act)
{
	const Folder *parent = act.entry->parent;
	g_autofree char *path = path_join(parent->path, act.name);
	if (parent->entry || parent == announcer->state->mirror->root)
		perform_unlocking(announcer, act,
				  path_below(announcer->state->config->repository, path));
}

/* A watch on a file stays with the inode that it was set on, which has no name any more. */
static void perform_on_old_versions_unlocking(Announcer *announcer, Act act)
{
	g_autoptr(GPtrArray) versions = g_ptr_array_new();
	for (Version *version = act.entry->versions; version; version = version->older) {
		if (version->format == act.format && version->answer && !version->is_current)
			g_ptr_array_add(versions, inode_hold(&version->inode));
	}
	g_autofree char *alias =
		versions->len ? g_strconcat(OWN_FOLDER "/", announcer->secret_name, "/old", NULL)
			      : NULL;
	for (guint i = 0; i < versions->len; i++) {
		Inode *version = versions->pdata[i];
		perform_unlocking(announcer, (Act){ .kind = act.kind, .alias = version }, alias);
		inode_release(announcer->state->mirror, version);
	}
	if (alias)
		perform_unlocking(announcer, (Act){ .kind = ACT_NONE }, alias);
}

static void announce_files_unlocking(Announcer *announcer, Entry *entry, ActKind kind,
				     Formats formats)
{
	for (Format format = 0; format < FORMAT_COUNT; format++) {
		g_autofree char *name =
			formats & FORMAT_BIT(format) ? name_of_file(entry, format) : NULL;
		if (!name)
			continue;
		Act act = { kind, entry, name, .format = format };
		perform_by_name_unlocking(announcer, act);
		if (kind != ACT_CREATE)
			perform_on_old_versions_unlocking(announcer, act);
	}
}

void announce_folder_unlocking(Announcer *announcer, Folder *folder)
{
	inode_hold(&folder->inode);
	mirror_update_folder(announcer->state->mirror, folder);
	g_autoptr(GList) entries = g_hash_table_get_values(folder->entries);
	for (GList *item = entries; item; item = item->next)
		entry_hold(item->data);
	for (GList *item = entries; item; item = item->next) {
		Entry *entry = item->data;
		if (entry->pending)
			announce_entry_unlocking(announcer, entry);
		entry_release(announcer->state->mirror, entry);
	}
	inode_release(announcer->state->mirror, &folder->inode);
}

/* The files that a program may be watching while `entry` is of this `kind`. */
static Formats formats_known(const Announcer *announcer, const Entry *entry, EntryKind kind)
{
	return kind == ENTRY_ABSENT
		       ? 0
		       : formats_listed(announcer->state->mirror, entry, kind) | entry->asked;
}

static void announce_replacement_unlocking(Announcer *announcer, Entry *entry, EntryKind was,
					   EntryKind is)
{
	announce_files_unlocking(announcer, entry, ACT_REMOVE,
				 formats_known(announcer, entry, was));
	if (entry->folder && was != ENTRY_ABSENT) /* what was in it goes first */
		announce_folder_unlocking(announcer, entry->folder);
	if (was == ENTRY_FOLDER || (was == ENTRY_FOLDER_LINK && entry->folder))
		perform_by_name_unlocking(
			announcer, (Act){ ACT_REMOVE, entry, entry->name, .on_folder = true });

	if (is == ENTRY_FOLDER)
		perform_by_name_unlocking(
			announcer, (Act){ ACT_CREATE, entry, entry->name, .on_folder = true });
	announce_files_unlocking(announcer, entry, ACT_CREATE, formats_known(announcer, entry, is));
}

void announce_entry_unlocking(Announcer *announcer, Entry *entry)
{
	EntryKind was = entry->announced;
	Formats changed = entry->changed;
	g_queue_delete_link(&announcer->state->mirror->pending, g_steal_pointer(&entry->pending));
	entry->announced = entry->kind;
	entry->changed = 0;

	if (was == entry->kind)
		announce_files_unlocking(announcer, entry, ACT_MODIFY,
					 changed & formats_known(announcer, entry, was));
	else
		announce_replacement_unlocking(announcer, entry, was, entry->kind);
	entry_release(announcer->state->mirror, entry); /* the hold of Mirror.pending */
}

/* Something to remove, in the place of what is gone. The caller has a hold on it. */
static Inode *hold_stand_in(Announcer *announcer)
{
	const Act *act = &announcer->act;
	if (!act->on_folder)
		return &version_new(announcer->state->mirror, act->entry, act->format, NULL)->inode;
	Folder *folder = act->entry->folder;
	return folder ? inode_hold(&folder->inode)
		      : &folder_new(announcer->state->mirror, act->entry)->inode;
}

bool announcer_lookup(Announcer *announcer, Inode *parent, const char *name, Inode **found)
{
	const Act *act = &announcer->act;
	if (parent == &announcer->alias_folder) {
		*found = act->alias ? inode_hold(act->alias) : NULL;
		return true;
	}
	if (strcmp(name, announcer->secret_name) == 0) {
		*found = folder_is_own((Folder *)parent) ? inode_hold(&announcer->alias_folder)
							 : NULL;
		return true;
	}
	if (act->entry && parent == &act->entry->parent->inode && strcmp(name, act->name) == 0) {
		*found = act->kind == ACT_REMOVE ? hold_stand_in(announcer) : NULL;
		return act->kind != ACT_MODIFY;
	}

	/* A folder on the way there may be gone as well. */
	const Entry *entry = g_hash_table_lookup(((Folder *)parent)->entries, name);
	*found = entry && entry->folder ? inode_hold(&entry->folder->inode) : NULL;
	return *found != NULL;
}

bool announcer_remove_folder(Announcer *announcer)
{
	Entry *entry = announcer->act.entry;
	mirror_update_entry(announcer->state->mirror, entry);
	if (entry->kind == ENTRY_FOLDER || entry->kind == ENTRY_FOLDER_LINK)
		return false;
	if (entry->folder)
		folder_detach(announcer->state->mirror, entry->folder);
	return true;
}

bool announcer_is_removing(const Announcer *announcer, const Entry *entry)
{
	return announcer->act.kind == ACT_REMOVE && announcer->act.entry == entry;
}

bool announcer_is_alias_folder(const Announcer *announcer, const Inode *inode)
{
	return inode == &announcer->alias_folder;
}
