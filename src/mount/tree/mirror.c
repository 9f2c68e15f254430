#include "mirror.h"

#include "ctxfs/base/path.h"
#include "ctxfs/base/word_list.h"
#include "inodes.h"
#include "names.h"
#include "status.h"

#include <string.h>

Mirror *mirror_new(const MountConfig *config, Source *source)
{
	Mirror *mirror = g_new0(Mirror, 1);
	mirror->config = config;
	mirror->source = source;
	mirror->resolver = resolver_new(source, config->launch);
	answers_init(&mirror->answers);
	mirror->by_serial = g_hash_table_new(g_int64_hash, g_int64_equal);
	mirror->root = folder_new(mirror, NULL); /* its hold is never released */
	return mirror;
}

void mirror_free(Mirror *mirror)
{
	inodes_free(mirror);
	g_hash_table_unref(mirror->by_serial);
	answers_clear(&mirror->answers);
	resolver_free(mirror->resolver);
	g_free(mirror);
}

static EntryKind kind_of(Mirror *mirror, const Entry *entry, const char *path, SourceType type)
{
	if (entry->role != ROLE_PATH)
		return entry->role == ROLE_OWN_FOLDER ? ENTRY_FOLDER : ENTRY_FILE;
	if (strcmp(entry->name, ".git") == 0)
		return ENTRY_ABSENT;

	SourceType end = type == SOURCE_LINK ? source_find_any(mirror->source, path)->type : type;
	if (end == SOURCE_FOLDER)
		return type == SOURCE_LINK ? ENTRY_FOLDER_LINK : ENTRY_FOLDER;
	return end == SOURCE_FILE || end == SOURCE_SPECIAL ? ENTRY_FILE : ENTRY_ABSENT;
}

static Answer *find_answer(Mirror *mirror, const Entry *entry, const char *path, SourceType type)
{
	if (entry->role == ROLE_STATUS)
		return answer_of_json(status_render(mirror));
	if (entry->role == ROLE_LAUNCH)
		return answer_for(&mirror->answers, resolver_launch(mirror->resolver));
	return answer_for(&mirror->answers, resolver_resolve_known(mirror->resolver, path, type));
}

static Version *current_version(const Entry *entry, Format format)
{
	Version *version = entry->versions;
	while (version && !(version->is_current && version->format == format))
		version = version->older;
	return version;
}

/* The text of a file has changed: its next lookup makes a new version. */
static void retire(Mirror *mirror, Entry *entry, Format format)
{
	Version *version = current_version(entry, format);
	if (version)
		version->is_current = false;
	entry->mtime_us[format] = inodes_next_mtime_us(mirror);
	if (entry->role != ROLE_STATUS) /* to announce it would change its counters again */
		entry->changed |= FORMAT_BIT(format);
}

static void set_kind(Mirror *mirror, Entry *entry, EntryKind kind)
{
	entry->kind = kind;
	entry->parent->mtime_us = inodes_next_mtime_us(mirror);
	g_clear_pointer(&entry->answer, answer_unref);
	for (Format format = 0; format < FORMAT_COUNT; format++)
		retire(mirror, entry, format);
}

/* Of `formats`, those whose text differs get a new version; the others keep their inodes. */
static void set_answer(Mirror *mirror, Entry *entry, Answer *answer, Formats formats)
{
	g_autoptr(Answer) before = g_steal_pointer(&entry->answer);
	entry->answer = answer;
	for (Format format = 0; before && before != answer && format < FORMAT_COUNT; format++) {
		if (!(formats & FORMAT_BIT(format)))
			continue;
		Version *version = current_version(entry, format);
		if (!rope_equal(answer_body(before, format), answer_body(answer, format))) {
			retire(mirror, entry, format);
		} else if (version) { /* so that the old generation can be freed */
			answer_unref(version->answer);
			version->answer = answer_ref(answer);
		}
	}
}

/* `type` is what the source has at `path`, with no link followed. */
static void update(Mirror *mirror, Entry *entry, const char *path, SourceType type)
{
	EntryKind kind = kind_of(mirror, entry, path, type);
	if (kind != entry->kind)
		set_kind(mirror, entry, kind);
	Formats formats = formats_listed(mirror, entry, kind) | entry->asked;
	if (kind != ENTRY_ABSENT && formats)
		set_answer(mirror, entry, find_answer(mirror, entry, path, type), formats);

	if (entry->parent->generation == 0) { /* watchers start from the first update */
		entry->announced = kind;
		entry->changed = 0;
	}
	if (!entry->pending && (entry->changed || entry->announced != kind)) {
		g_queue_push_tail(&mirror->pending, entry_hold(entry));
		entry->pending = mirror->pending.tail;
	}
}

static void update_held(Mirror *mirror, Entry *entry)
{
	g_autofree char *path = entry_path(entry);
	update(mirror, entry, path, path ? source_peek(mirror->source, path) : SOURCE_ABSENT);
}

void mirror_update_entry(Mirror *mirror, Entry *entry)
{
	entry_hold(entry);
	update_held(mirror, entry);
	entry_release(mirror, entry);
}

static Entry *hold_entry(Mirror *mirror, Folder *folder, const char *name)
{
	Entry *entry = g_hash_table_lookup(folder->entries, name);
	return entry ? entry_hold(entry)
		     : entry_new(mirror, folder, name, role_of(mirror, folder, name));
}

static void update_name(Mirror *mirror, Folder *folder, const char *name, SourceType type)
{
	Entry *entry = hold_entry(mirror, folder, name);
	g_autofree char *path = entry_path(entry);
	update(mirror, entry, path, type);
	entry_release(mirror, entry);
}

/* Updates what is, or was, in `folder` but is not in `listing`, which may be NULL. */
static void update_unlisted(Mirror *mirror, Folder *folder, Listing *listing)
{
	g_autoptr(GList) entries = g_hash_table_get_values(folder->entries);
	for (GList *item = entries; item; item = item->next) {
		Entry *entry = item->data;
		if (!listing || listing_type_of(listing, entry->name) == SOURCE_ABSENT)
			mirror_update_entry(mirror, entry);
	}
}

void mirror_update_folder(Mirror *mirror, Folder *folder)
{
	Source *source = mirror->source;
	const SourceFile *found = source_find_any(source, folder->path);
	g_autoptr(Listing) listing =
		found->type == SOURCE_FOLDER ? source_peek_list(source, found) : NULL;
	uint64_t generation = source_generation(source);
	if (generation == folder->generation && listing == folder->listing &&
	    source_status(source).unwatched == 0)
		return;

	update_unlisted(mirror, folder, listing);
	for (guint i = 0; listing && i < listing->entries->len; i++) {
		const ListingEntry *item = &g_array_index(listing->entries, ListingEntry, i);
		update_name(mirror, folder, item->name, item->type);
	}
	if (folder == mirror->root)
		update_name(mirror, folder, OWN_FOLDER, SOURCE_FOLDER);
	if (folder_is_own(folder) && folder->generation == 0) {
		update_name(mirror, folder, "launch", SOURCE_FILE);
		update_name(mirror, folder, "status", SOURCE_FILE);
	}
	g_clear_pointer(&folder->listing, listing_unref);
	folder->listing = g_steal_pointer(&listing);
	folder->generation = generation;
}

static Inode *hold_folder(Mirror *mirror, Entry *entry)
{
	Folder *folder = entry->folder;
	if (folder)
		inode_hold(&folder->inode);
	else
		folder = folder_new(mirror, entry);
	if (folder->generation == 0) /* a program can watch it from now on, with no request */
		mirror_update_folder(mirror, folder);
	return &folder->inode;
}

static Inode *look_up_folder(Mirror *mirror, Folder *parent, const char *name, EntryKind kind)
{
	Entry *entry = hold_entry(mirror, parent, name);
	update_held(mirror, entry);
	Inode *inode = entry->kind == kind ? hold_folder(mirror, entry) : NULL;
	entry_release(mirror, entry);
	return inode;
}

static Inode *look_up_file(Mirror *mirror, Folder *parent, const char *name)
{
	Format format = FORMAT_TEXT;
	g_autofree char *stem = name_parse(parent, name, &format);
	if (!stem || !*stem || word_list_has(". ..", stem) ||
	    role_of(mirror, parent, stem) == ROLE_OWN_FOLDER)
		return NULL;

	Entry *entry = hold_entry(mirror, parent, stem);
	if (!((formats_listed(mirror, entry, entry->kind) | entry->asked) & FORMAT_BIT(format)))
		entry->mtime_us[format] = inodes_next_mtime_us(mirror);
	entry->asked |= FORMAT_BIT(format);
	update_held(mirror, entry);

	Version *version = current_version(entry, format);
	if (version)
		inode_hold(&version->inode);
	else if (entry->kind != ENTRY_ABSENT)
		version = version_new(mirror, entry, format, entry->answer);
	entry_release(mirror, entry);
	return version ? &version->inode : NULL;
}

Inode *mirror_lookup(Mirror *mirror, Folder *folder, const char *name)
{
	Inode *inode = look_up_folder(mirror, folder, name, ENTRY_FOLDER);
	if (!inode)
		inode = look_up_file(mirror, folder, name);
	return inode ? inode : look_up_folder(mirror, folder, name, ENTRY_FOLDER_LINK);
}

bool mirror_has_folder(const Mirror *mirror, const Folder *folder)
{
	const Entry *entry = folder->entry;
	return folder == mirror->root ||
	       (entry && (entry->kind == ENTRY_FOLDER || entry->kind == ENTRY_FOLDER_LINK));
}
