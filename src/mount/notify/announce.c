/* Acts one entry's change out on the mount, and answers the requests that this causes. */
#include "../daemon.h"

#include "ctxfs/base/path.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

/* The root of the mount, or -1 if something else is at its place by now. */
static int open_root(const Daemon *daemon)
{
	int root = open(daemon->folder, O_PATH | O_DIRECTORY | O_CLOEXEC);
	struct statx status;
	if (root < 0 || (statx(root, "", AT_EMPTY_PATH | AT_STATX_DONT_SYNC, 0, &status) == 0 &&
			 makedev(status.stx_dev_major, status.stx_dev_minor) == daemon->device))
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

static void perform(Daemon *daemon, Act act, const char *path)
{
	if (daemon->config->no_events || daemon->stopping)
		return;
	daemon->act = act;
	pthread_mutex_unlock(&daemon->lock);
	int root = open_root(daemon);
	if (root >= 0) {
		make_call(root, &act, path);
		close(root);
	}
	pthread_mutex_lock(&daemon->lock);
	daemon->act = (Act){ 0 };
	daemon->mirror->events_sent += act.kind != ACT_NONE;
}

static void perform_by_name(Daemon *daemon, Act act)
{
	const Folder *parent = act.entry->parent;
	g_autofree char *path = path_join(parent->path, act.name);
	if (parent->entry || parent == daemon->mirror->root)
		perform(daemon, act, path_below(daemon->config->repository, path));
}

/* A watch on a file stays with the inode that it was set on, which has no name any more. */
static void perform_on_old_versions(Daemon *daemon, Act act)
{
	g_autoptr(GPtrArray) versions = g_ptr_array_new();
	for (Version *version = act.entry->versions; version; version = version->older) {
		if (version->format == act.format && version->answer && !version->is_current) {
			version->inode.lookups++;
			g_ptr_array_add(versions, version);
		}
	}
	g_autofree char *alias =
		versions->len ? g_strconcat(OWN_FOLDER "/", daemon->password, "/old", NULL) : NULL;
	for (guint i = 0; i < versions->len; i++) {
		Version *version = versions->pdata[i];
		perform(daemon, (Act){ .kind = act.kind, .alias = version }, alias);
		inode_forget(daemon->mirror, &version->inode, 1);
	}
	if (alias)
		perform(daemon, (Act){ .kind = ACT_NONE }, alias);
}

static void poke_files(Daemon *daemon, Entry *entry, ActKind kind, Formats formats)
{
	for (Format format = 0; format < FORMAT_COUNT; format++) {
		g_autofree char *name =
			formats & FORMAT_BIT(format) ? name_of_file(entry, format) : NULL;
		if (!name)
			continue;
		Act act = { kind, entry, name, .format = format };
		perform_by_name(daemon, act);
		if (kind != ACT_CREATE)
			perform_on_old_versions(daemon, act);
	}
}

void poke_folder(Daemon *daemon, Folder *folder)
{
	folder_hold(folder);
	mirror_survey(daemon->mirror, folder);
	g_autoptr(GList) entries = g_hash_table_get_values(folder->entries);
	for (GList *item = entries; item; item = item->next)
		entry_hold(item->data);
	for (GList *item = entries; item; item = item->next) {
		Entry *entry = item->data;
		if (entry->poke)
			poke_entry(daemon, entry);
		entry_release(daemon->mirror, entry);
	}
	folder_release(daemon->mirror, folder);
}

static Formats formats_known(const Daemon *daemon, const Entry *entry, EntryKind kind)
{
	return kind == ENTRY_ABSENT ? 0
				    : formats_listed(daemon->mirror, entry, kind) | entry->asked;
}

static void poke_replacement(Daemon *daemon, Entry *entry, EntryKind was, EntryKind is)
{
	poke_files(daemon, entry, ACT_REMOVE, formats_known(daemon, entry, was));
	if (entry->folder && was != ENTRY_ABSENT) /* what was in it goes first */
		poke_folder(daemon, entry->folder);
	if (was == ENTRY_FOLDER || (was == ENTRY_FOLDER_LINK && entry->folder))
		perform_by_name(daemon, (Act){ ACT_REMOVE, entry, entry->name, .on_folder = true });

	if (is == ENTRY_FOLDER)
		perform_by_name(daemon, (Act){ ACT_CREATE, entry, entry->name, .on_folder = true });
	poke_files(daemon, entry, ACT_CREATE, formats_known(daemon, entry, is));
}

void poke_entry(Daemon *daemon, Entry *entry)
{
	EntryKind was = entry->announced;
	Formats changed = entry->changed;
	g_queue_delete_link(&daemon->mirror->pending, g_steal_pointer(&entry->poke));
	entry->announced = entry->kind;
	entry->changed = 0;

	if (was == entry->kind)
		poke_files(daemon, entry, ACT_MODIFY, changed & formats_known(daemon, entry, was));
	else
		poke_replacement(daemon, entry, was, entry->kind);
	entry_release(daemon->mirror, entry);
}

/* Something to remove, in the place of what is gone. */
static Inode *stand_in(Daemon *daemon)
{
	const Act *act = &daemon->act;
	if (!act->on_folder)
		return &version_new(daemon->mirror, act->entry, act->format, NULL)->inode;
	Folder *folder = act->entry->folder;
	return &(folder ? folder : folder_new(daemon->mirror, act->entry))->inode;
}

bool poke_lookup(Daemon *daemon, Inode *parent, const char *name, Inode **found)
{
	const Act *act = &daemon->act;
	if (parent == &daemon->alias_folder) {
		*found = act->alias ? &act->alias->inode : NULL;
		return true;
	}
	if (strcmp(name, daemon->password) == 0) {
		*found = folder_is_own((Folder *)parent) ? &daemon->alias_folder : NULL;
		return true;
	}
	if (act->entry && parent == &act->entry->parent->inode && strcmp(name, act->name) == 0) {
		*found = act->kind == ACT_REMOVE ? stand_in(daemon) : NULL;
		return act->kind != ACT_MODIFY;
	}

	/* A folder on the way there may be gone as well. */
	const Entry *entry = g_hash_table_lookup(((Folder *)parent)->entries, name);
	*found = entry && entry->folder ? &entry->folder->inode : NULL;
	return *found != NULL;
}

bool poke_removed_folder(Daemon *daemon)
{
	Entry *entry = daemon->act.entry;
	mirror_update(daemon->mirror, entry);
	if (entry->kind == ENTRY_FOLDER || entry->kind == ENTRY_FOLDER_LINK)
		return false;
	if (entry->folder)
		folder_detach(daemon->mirror, entry->folder);
	return true;
}
