#include "names.h"

#include "ctxfs/base/path.h"

#include <limits.h>
#include <string.h>

#define SERIAL_FORMAT_BITS 3U /* the mask of a format, or of a folder if both are set */

/* An entry's files, by its role. */
static const struct {
	const char *name; /* of the entry, in the own folder */
	const char *suffixes[FORMAT_COUNT];
	Formats listed;
} files[] = {
	[ROLE_PATH] = { NULL,
			{ ".context", ".context.json", ".context.tokens" },
			FORMAT_BIT(FORMAT_TEXT) },
	[ROLE_OWN_FOLDER] = { 0 },
	[ROLE_LAUNCH] = { "launch",
			  { ".context", ".json", ".tokens" },
			  FORMAT_BIT(FORMAT_TEXT) | FORMAT_BIT(FORMAT_JSON) },
	[ROLE_STATUS] = { "status", { [FORMAT_JSON] = ".json" }, FORMAT_BIT(FORMAT_JSON) },
};

bool folder_is_own(const Folder *folder)
{
	return folder->entry && folder->entry->role == ROLE_OWN_FOLDER;
}

static Role role_below_root(const Folder *folder, const char *name)
{
	for (Role role = ROLE_LAUNCH; folder_is_own(folder) && role < G_N_ELEMENTS(files); role++)
		if (strcmp(name, files[role].name) == 0)
			return role;
	return ROLE_PATH;
}

Role role_of(const Mirror *mirror, const Folder *folder, const char *name)
{
	if (folder == mirror->root && strcmp(name, OWN_FOLDER) == 0)
		return ROLE_OWN_FOLDER;
	return role_below_root(folder, name);
}

char *name_parse(const Folder *folder, const char *name, Format *format)
{
	for (Role role = 0; role < G_N_ELEMENTS(files); role++) {
		for (*format = 0; *format < FORMAT_COUNT; ++*format) {
			const char *suffix = files[role].suffixes[*format];
			if (!suffix || !g_str_has_suffix(name, suffix))
				continue;
			g_autofree char *stem = g_strndup(name, strlen(name) - strlen(suffix));
			if (role_below_root(folder, stem) == role)
				return g_steal_pointer(&stem);
		}
	}
	return NULL;
}

char *name_of_file(const Entry *entry, Format format)
{
	g_autofree char *name = g_strconcat(entry->name, files[entry->role].suffixes[format], NULL);
	const Entry *rival = g_hash_table_lookup(entry->parent->entries, name);
	if (strlen(name) > NAME_MAX || (rival && rival->kind == ENTRY_FOLDER))
		return NULL;
	return g_steal_pointer(&name);
}

Formats formats_listed(const Mirror *mirror, const Entry *entry, EntryKind kind)
{
	if (kind != ENTRY_FILE)
		return 0;
	if (entry->role == ROLE_PATH && mirror->config->list_all)
		return FORMAT_BIT(FORMAT_COUNT) - 1;
	return files[entry->role].listed;
}

char *entry_path(const Entry *entry)
{
	return files[entry->role].name ? NULL : path_join(entry->parent->path, entry->name);
}

uint64_t serial_of_file(const Entry *entry, Format format)
{
	return entry->serial | format;
}

uint64_t serial_of_folder(const Entry *entry)
{
	return entry->serial | SERIAL_FORMAT_BITS;
}

uint64_t serial_of_entry(uint64_t inode_serial)
{
	return inode_serial & ~(uint64_t)SERIAL_FORMAT_BITS;
}

/* FNV-1a of the path, so that a number outlasts its entry. GLib's hashes have too few bits. */
uint64_t serial_from(uint64_t folder_serial, const char *name)
{
	uint64_t hash = folder_serial ^ UINT64_C(0xcbf29ce484222325);
	for (; *name; name++)
		hash = (hash ^ (unsigned char)*name) * UINT64_C(0x100000001b3);
	return (hash ^ hash >> 61) << 3 >> 1; /* positive, for programs that read it as signed */
}
