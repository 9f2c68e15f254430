/*
 * Raises inotify events on the mount.
 *
 * FUSE raises no event for a change that a daemon makes. So the notifier's thread announces each
 * change: it makes the ordinary system call that would have caused it, such as unlink(), on the
 * mount itself. The request thread recognises those calls and lets them succeed, with no effect.
 */
#pragma once

#include "../state.h"

/* The announcement in progress, which both threads see. The lock guards it. */
typedef struct Announcer Announcer;

/* `state` must outlive the result, which the caller frees once both threads are done with it. */
Announcer *announcer_new(SharedState *state);
void announcer_free(Announcer *announcer);

/*
 * For the notifier's thread
 */

/* Looks up a secret name, so that the request thread learns who announces. Without the lock. */
void announcer_introduce(const Announcer *announcer);

/* Announces the change of `entry`, and takes it out of Mirror.pending. That may free it. */
void announce_entry_unlocking(Announcer *announcer, Entry *entry);

/* Updates `folder`, and announces each of its entries that has changed. That may free it. */
void announce_folder_unlocking(Announcer *announcer, Folder *folder);

/*
 * For the request thread, with the lock held. `caller` is the thread id that a request carries.
 */

/* Returns true if this lookup of `name` is the introduction, and remembers `caller`. */
bool announcer_recognise(Announcer *announcer, pid_t caller, const char *name);

/* Whether `caller` is the notifier's thread. */
bool announcer_is_caller(const Announcer *announcer, pid_t caller);

/*
 * Answers a lookup by the notifier: sets `found` to NULL, or to an inode with a hold that the
 * caller releases. Returns false if the notifier should get the same answer as everyone.
 */
bool announcer_lookup(Announcer *announcer, Inode *parent, const char *name, Inode **found);

/* Answers the notifier's rmdir(). Returns false, to refuse it, if the folder has come back. */
bool announcer_remove_folder(Announcer *announcer);

/* Whether the removal of `entry` is being announced right now. */
bool announcer_is_removing(const Announcer *announcer, const Entry *entry);

/*
 * Whether `inode` is the hidden folder in which the notifier reaches old versions. It is the only
 * inode that is neither a Folder nor a Version, and it is never freed.
 */
bool announcer_is_alias_folder(const Announcer *announcer, const Inode *inode);
