/*
 * The running daemon: one thread answers the kernel, and another, the herald, tells watchers.
 *
 * FUSE raises no inotify event for a change that a daemon makes. So the herald pokes: it acts each
 * change out on the mount itself, with ordinary system calls that only it is allowed.
 */
#pragma once

#define FUSE_USE_VERSION 35

#include "tree/mirror.h"

#include <fuse_lowlevel.h>
#include <pthread.h>

typedef enum {
	ACT_NONE,
	ACT_MODIFY,
	ACT_CREATE,
	ACT_REMOVE,
} ActKind;

/* What the herald is acting out. Its own lookups are answered to suit. */
typedef struct {
	ActKind kind;
	Entry *entry;
	const char *name; /* in the entry's folder */
	bool on_folder;   /* on the folder itself, rather than the file of `format` */
	Format format;
	Version *alias; /* an old version, which for now has a name in the alias folder */
} Act;

typedef enum {
	HERALD_AWAKE,
	HERALD_DOZING, /* until a set time */
	HERALD_ASLEEP,
} HeraldState;

typedef struct {
	const MountConfig *config;
	const char *folder; /* where it is mounted */
	dev_t device;
	uid_t uid;
	gid_t gid;
	char *password; /* a name that only the herald knows to look up */
	int news;       /* the source's descriptor */
	int mount_news; /* the mount table, which the source's descriptor does not speak for */
	int doorbell;   /* an eventfd that wakes the herald */
	int session_fd;
	pthread_t herald;

	pthread_mutex_t lock; /* guards the rest, and all that it leads to */
	Source *source;
	Mirror *mirror;
	Inode alias_folder;
	GHashTable *snapshots; /* a GByteArray of entries for each open folder */
	Act act;
	pid_t herald_id; /* as the kernel names the thread in requests; 0 until it is known */
	HeraldState herald_state;
	int ready;              /* is written to once the herald is known; else -1 */
	uint64_t changes_heard; /* the source's count, when the herald last looked */
	bool was_asked;         /* anything, since the herald last looked for watchers */
	bool stopping;
	SourceStatus logged;
} Daemon;

/* reads.c, writes.c */
void operations_add_reads(struct fuse_lowlevel_ops *operations);
void operations_add_writes(struct fuse_lowlevel_ops *operations);

/* herald.c */
bool herald_start(Daemon *daemon);
void herald_stop(Daemon *daemon);

/* Wakes the herald if there is work for it. With the lock held. */
void herald_alert(Daemon *daemon);

/* poke.c */

/* Tells watchers about `entry`, which is in Mirror.pending. Drops the lock for each system call. */
void poke_entry(Daemon *daemon, Entry *entry);

/* Surveys `folder`, and does the same for each of its entries that has changed. */
void poke_folder(Daemon *daemon, Folder *folder);

/* What the herald finds at `name`. Returns false if that is what anyone would. */
bool poke_lookup(Daemon *daemon, Inode *parent, const char *name, Inode **found);

/* Answers the herald's rmdir: false if the folder is back. */
bool poke_removed_folder(Daemon *daemon);

/* watchers.c. Sets `serials` to the inode numbers on `device` that a process is seen to watch. */
void watchers_find(dev_t device, GArray *serials);

/* loop.c */
typedef enum {
	LOOP_UNMOUNTED,
	LOOP_SIGNALLED,
	LOOP_FAILED,
} LoopEnd;
LoopEnd loop_run(struct fuse_session *session);

/* daemon.c */

/* Mounts `daemon`, which has its config and folder, and nothing else yet. */
struct fuse_session *daemon_attach(Daemon *daemon, GError **error);

/* Serves `session` until it is unmounted or a signal ends it, and destroys it. */
bool daemon_serve(Daemon *daemon, struct fuse_session *session, GError **error);

/* Takes in what has changed. A save in place that has begun is given a moment to finish. */
void daemon_refresh(Daemon *daemon);

/* Takes note that the request of `id` came from the herald, which makes the mount ready. */
void daemon_meet_herald(Daemon *daemon, pid_t id);
