#include "inodes.h"

#include "names.h"

#include <string.h>

int64_t inodes_next_mtime_us(Mirror *mirror)
{
	return mirror->clock_us = MAX(mirror->clock_us + 1, g_get_real_time());
}

Folder *folder_new(Mirror *mirror, Entry *entry)
{
	Folder *folder = g_new0(Folder, 1);
	folder->inode = (Inode){ .holds = 1, .is_folder = true };
	folder->entry = entry;
	folder->path = entry ? entry_path(entry) : g_strdup(mirror->config->repository);
	folder->serial = entry ? serial_of_folder(entry) : ROOT_SERIAL;
	folder->mtime_us = inodes_next_mtime_us(mirror);
	folder->entries = g_hash_table_new(g_str_hash, g_str_equal);
	folder->link.data = folder;
	g_queue_push_tail_link(&mirror->folders, &folder->link);
	if (entry) {
		entry->folder = folder;
		entry_hold(entry);
		g_hash_table_replace(mirror->by_serial, &entry->serial, entry);
	}
	return folder;
}

static void version_free(Version *version)
{
	g_clear_pointer(&version->answer, answer_unref);
	g_free(version);
}

static void entry_free(Mirror *mirror, Entry *entry)
{
	if (g_hash_table_lookup(mirror->by_serial, &entry->serial) == entry)
		g_hash_table_remove(mirror->by_serial, &entry->serial);
	for (Version *version; (version = entry->versions);) {
		entry->versions = version->older;
		version_free(version);
	}
	g_clear_pointer(&entry->answer, answer_unref);
	g_free(entry);
	mirror->entry_count--;
}

static void folder_free(Mirror *mirror, Folder *folder)
{
	GHashTableIter entries;
	g_hash_table_iter_init(&entries, folder->entries);
	for (void *entry; g_hash_table_iter_next(&entries, NULL, &entry);)
		entry_free(mirror, entry);
	g_queue_unlink(&mirror->folders, &folder->link);
	g_hash_table_unref(folder->entries);
	g_clear_pointer(&folder->listing, listing_unref);
	g_free(folder->path);
	g_free(folder);
	mirror->has_garbage = true;
}

void folder_detach(Mirror *mirror, Folder *folder)
{
	Entry *entry = g_steal_pointer(&folder->entry);
	if (entry) {
		entry->folder = NULL;
		entry_release(mirror, entry);
	}
}

Entry *entry_new(Mirror *mirror, Folder *parent, const char *name, Role role)
{
	Entry *entry = g_malloc0(sizeof(Entry) + strlen(name) + 1);
	memcpy(entry->name, name, strlen(name) + 1);
	entry->parent = parent;
	entry->role = role;
	entry->serial = serial_from(parent->serial, name);
	g_hash_table_insert(parent->entries, entry->name, entry);
	mirror->entry_count++;
	return entry_hold(entry);
}

Entry *entry_hold(Entry *entry)
{
	if (entry->holds++ == 0)
		inode_hold(&entry->parent->inode);
	return entry;
}

void entry_release(Mirror *mirror, Entry *entry)
{
	Folder *parent = entry->parent;
	if (--entry->holds > 0)
		return;
	if (entry->kind == ENTRY_ABSENT) {
		g_hash_table_remove(parent->entries, entry->name);
		entry_free(mirror, entry);
	}
	inode_release(mirror, &parent->inode);
}

Version *version_new(Mirror *mirror, Entry *entry, Format format, Answer *answer)
{
	Version *version = g_new0(Version, 1);
	version->inode.holds = 1;
	version->entry = entry_hold(entry);
	version->format = format;
	version->mtime_us = entry->mtime_us[format];
	if (answer) {
		g_autofree char *path = entry_path(entry);
		g_autofree char *head = answer_head(answer, format, path);
		version->answer = answer_ref(answer);
		version->size = strlen(head) + rope_size(answer_body(answer, format));
		version->is_current = true;
	}
	version->older = entry->versions;
	entry->versions = version;
	g_hash_table_replace(mirror->by_serial, &entry->serial, entry);
	return version;
}

static void version_remove(Mirror *mirror, Version *version)
{
	Entry *entry = version->entry;
	Version **link = &entry->versions;
	while (*link != version)
		link = &(*link)->older;
	*link = version->older;
	version_free(version);
	entry_release(mirror, entry);
}

static void free_if_unused(Mirror *mirror, Inode *inode)
{
	if (inode->holds || inode->lookups)
		return;
	if (inode->is_folder) {
		folder_detach(mirror, (Folder *)inode);
		folder_free(mirror, (Folder *)inode);
	} else {
		version_remove(mirror, (Version *)inode);
	}
}

Inode *inode_hold(Inode *inode)
{
	inode->holds++;
	return inode;
}

void inode_release(Mirror *mirror, Inode *inode)
{
	inode->holds--;
	free_if_unused(mirror, inode);
}

void inode_count_lookup(Inode *inode)
{
	inode->lookups++;
}

void inode_forget(Mirror *mirror, Inode *inode, uint64_t lookups)
{
	inode->lookups -= MIN(lookups, inode->lookups);
	free_if_unused(mirror, inode);
}

void inodes_free(Mirror *mirror)
{
	g_queue_clear(&mirror->pending);
	while (mirror->folders.head)
		folder_free(mirror, mirror->folders.head->data);
}
