/*
 * The tree that the mount shows, as far as the kernel knows it. inodes.h says how long its parts
 * live, names.h what they are called, and mirror.h how they follow the source.
 *
 * A folder has an entry for each name in its source folder, and an entry has up to three files.
 * Each text that a file has had is a version with an inode of its own, which never changes: so the
 * size and the cached pages that the kernel holds for an open file always belong together.
 *
 * Nothing in tree/ knows of FUSE or of threads. In the daemon, SharedState.lock guards all of it,
 * and no function in tree/ drops that lock.
 */
#pragma once

#include "answer.h"
#include "ctxfs/engine/resolver.h"
#include "ctxfs/mount/mount.h"

#define OWN_FOLDER ".ctxfs" /* holds the files that mirror no path */
#define ROOT_SERIAL 1

typedef struct Entry Entry;

/* The start of a Folder and of a Version. Its address is FUSE's node id. */
typedef struct {
	uint64_t lookups; /* the kernel's references */
	unsigned holds;   /* the daemon's own references */
	bool is_folder;
} Inode;

/* A folder that has been looked up. */
typedef struct {
	Inode inode;
	Entry *entry; /* NULL for the root, and once the folder's removal has been announced */
	char *path;   /* of the source folder, as spelled */
	uint64_t serial;
	int64_t mtime_us;
	GHashTable *entries; /* by name */

	Listing *listing;    /* at the last update; NULL if the source folder was not there */
	uint64_t generation; /* the source's at the last update; 0 before the first */
	GList link;          /* in Mirror.folders */
} Folder;

/* One text of one file. */
typedef struct Version {
	Inode inode;
	Entry *entry;
	struct Version *older; /* of any format */
	Answer *answer;        /* NULL for the empty stand-in that a removal is announced on */
	int64_t mtime_us;
	size_t size;
	Format format;
	bool is_current;
} Version;

/* What the source has at an entry's path. */
typedef enum {
	ENTRY_ABSENT,
	ENTRY_FILE,
	ENTRY_FOLDER,
	ENTRY_FOLDER_LINK, /* opens by name but is not listed, so that a walk always ends */
} EntryKind;

/* What an entry stands for: a path of the repository, or something of ctxfs's own. */
typedef enum {
	ROLE_PATH,
	ROLE_OWN_FOLDER,
	ROLE_LAUNCH,
	ROLE_STATUS,
} Role;

/* A bit for each Format. */
typedef uint8_t Formats;
#define FORMAT_BIT(format) (1U << (format))

/* One name in a source folder. */
struct Entry {
	Folder *parent;
	Folder *folder;    /* if it is one that has been looked up */
	Answer *answer;    /* NULL while it has no file to be listed or asked for */
	Version *versions; /* those that are alive, the newest first */
	GList *pending;    /* its link in Mirror.pending, or NULL */
	uint64_t serial;   /* st_ino, less two bits for the format; the same in every version */
	int64_t mtime_us[FORMAT_COUNT];
	unsigned holds;
	Role role : 2;
	EntryKind kind : 2;
	EntryKind announced : 2; /* the kind that watchers were last told */
	Formats asked;           /* looked up by name */
	Formats changed;         /* since watchers were last told */
	char name[];
};

/* The whole tree. */
typedef struct {
	const MountConfig *config;
	Source *source;
	Resolver *resolver;
	Answers answers;
	Folder *root;
	GQueue folders;        /* all of them; the notifier updates them in turn, from the head */
	GQueue pending;        /* of Entry, each held: those that watchers must be told about */
	GHashTable *by_serial; /* the entries that the kernel has been given */
	int64_t clock_us;      /* the latest modification time given */
	size_t entry_count;
	uint64_t events_sent;
	bool has_garbage; /* a folder has gone, and the source may still be watching it */
} Mirror;
