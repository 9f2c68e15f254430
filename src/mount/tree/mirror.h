/*
 * The tree that the mount shows, as far as the kernel knows it.
 *
 * A folder has an entry for each name in its source folder, and an entry has up to three files.
 * Each text that a file has had is a version with an inode of its own, which never changes: so the
 * size and the cached pages that the kernel holds for an open file always belong together.
 *
 * Everything here is guarded by Daemon.lock.
 */
#pragma once

#include "answer.h"
#include "ctxfs/engine/resolver.h"
#include "ctxfs/mount/mount.h"

#define OWN_FOLDER ".ctxfs"
#define ROOT_SERIAL 1

typedef struct Entry Entry;
typedef struct Folder Folder;
typedef struct Version Version;

/* The start of a Folder and of a Version. Its address is the node id. */
typedef struct {
	bool is_folder;
	uint64_t lookups; /* the kernel's references */
} Inode;

struct Folder {
	Inode inode;
	Entry *entry; /* NULL for the root, and once the folder's removal has been announced */
	char *path;   /* of the source folder, as spelled */
	uint64_t serial;
	int64_t mtime_us;
	GHashTable *entries; /* by name */
	unsigned holds; /* versions, folders and work that keep it after the kernel forgets it */

	Listing *listing;    /* as last surveyed; NULL if the source folder was not there */
	uint64_t generation; /* the source's, then */
	GList link;          /* in Mirror.folders */
};

struct Version {
	Inode inode;
	Entry *entry;
	Version *older; /* of any format */
	Answer *answer; /* NULL for the empty stand-in that a removal is announced on */
	int64_t mtime_us;
	size_t size;
	Format format;
	bool is_current;
};

typedef enum {
	ENTRY_ABSENT,
	ENTRY_FILE,
	ENTRY_FOLDER,
	ENTRY_FOLDER_LINK, /* opens by name but is not listed, so that a walk always ends */
} EntryKind;

typedef enum {
	ROLE_PATH,
	ROLE_OWN_FOLDER,
	ROLE_LAUNCH,
	ROLE_STATUS,
} Role;

/* A bit for each Format. */
typedef uint8_t Formats;
#define FORMAT_BIT(format) (1U << (format))

struct Entry {
	Folder *parent;
	Folder *folder;    /* if it is one that has been looked up */
	Answer *answer;    /* NULL while it has no file to be listed or asked for */
	Version *versions; /* those that the kernel has not forgotten, the newest first */
	GList *poke;       /* its place in Mirror.pending, if it has one */
	uint64_t serial;   /* st_ino, less two bits for the format; the same in every version */
	int64_t mtime_us[FORMAT_COUNT];
	unsigned holds;
	Role role : 2;
	EntryKind kind : 2;
	EntryKind announced : 2; /* what watchers take it to be */
	Formats asked;           /* looked up by name */
	Formats changed;         /* since watchers were last told */
	char name[];
};

typedef struct {
	const MountConfig *config;
	Source *source;
	Resolver *resolver;
	Answers answers;
	Folder *root;
	GQueue folders;        /* all of them, the longest unsurveyed first */
	GQueue pending;        /* of Entry: those that watchers are yet to be told about */
	GHashTable *by_serial; /* the entries that the kernel has been given */
	int64_t clock_us;
	size_t entry_count;
	uint64_t events_sent;
	bool has_garbage; /* a folder has gone, and the source may still be watching it */
} Mirror;

/* mirror.c: what is there, and what it says. */
Mirror *mirror_new(const MountConfig *config, Source *source);
void mirror_free(Mirror *mirror);

/* The current inode of `name` in `folder`, or NULL. The caller counts the lookup. */
Inode *mirror_lookup(Mirror *mirror, Folder *folder, const char *name);

/* Brings every entry of `folder` up to date. Those that change join the pokes. */
void mirror_survey(Mirror *mirror, Folder *folder);

/* Brings `entry` up to date; that may free it, unless it is held. */
void mirror_update(Mirror *mirror, Entry *entry);

/* inodes.c: how long each thing lives. */

/* The folder of `entry`, or the root if that is NULL. */
Folder *folder_new(Mirror *mirror, Entry *entry);
void folder_hold(Folder *folder);
void folder_release(Mirror *mirror, Folder *folder);

/* Parts `folder` from its name: the kernel takes a removed folder's inode for dead. */
void folder_detach(Mirror *mirror, Folder *folder);

Entry *entry_new(Mirror *mirror, Folder *parent, const char *name, Role role);
void entry_hold(Entry *entry);
void entry_release(Mirror *mirror, Entry *entry);

/* Adds a version to `entry`, which is empty if `answer` is NULL. */
Version *version_new(Mirror *mirror, Entry *entry, Format format, Answer *answer);

void inode_forget(Mirror *mirror, Inode *inode, uint64_t lookups);
void inodes_free(Mirror *mirror);

/* A time later than any given before. */
int64_t mirror_tick(Mirror *mirror);

/* names.c: what things are called. */

/* Splits a file's `name` into its entry's, which is returned, and its format; or gives NULL. */
char *name_parse(const Folder *folder, const char *name, Format *format);

/* NULL if the name would be too long, or a real folder has it. */
char *name_of_file(const Entry *entry, Format format);

Role role_of(const Mirror *mirror, const Folder *folder, const char *name);
bool folder_is_own(const Folder *folder);

/* The files that are listed for an entry of this `kind`. */
Formats formats_listed(const Mirror *mirror, const Entry *entry, EntryKind kind);

/* The source path that `entry` answers for, or NULL if it is one of ctxfs's own files. */
char *entry_path(const Entry *entry);

uint64_t serial_of_file(const Entry *entry, Format format);
uint64_t serial_of_folder(const Entry *entry);
uint64_t serial_of_entry(uint64_t inode_serial);
uint64_t serial_from(uint64_t folder_serial, const char *name);
