/*
 * How long the parts of the tree live.
 *
 * An inode (a folder or a version) is freed when it has neither a lookup nor a hold. Lookups are
 * the kernel's references and nothing else. Code that needs an inode or an entry across a call that
 * can free it, or while the lock is dropped, takes a hold.
 *
 * Holds lead upwards: an inode holds its entry, and an entry that has a hold holds its folder. An
 * entry without a hold is freed with its folder, or at once if its path is absent.
 *
 * Nothing here can fail.
 */
#pragma once

#include "tree.h"

/* Makes the folder of `entry`, or the root if that is NULL. The caller has one hold on it. */
Folder *folder_new(Mirror *mirror, Entry *entry);

/*
 * Parts `folder` from its entry, so that the next lookup of the name makes a new folder: the kernel
 * never uses the inode of a removed folder again. May free the entry.
 */
void folder_detach(Mirror *mirror, Folder *folder);

/*
 * Adds a version with the text of `answer` to `entry`, as the current one of `format`; or an empty
 * stand-in if `answer` is NULL. The caller has one hold on it.
 */
Version *version_new(Mirror *mirror, Entry *entry, Format format, Answer *answer);

/* Keeps `inode` alive until inode_release(), and returns it. */
Inode *inode_hold(Inode *inode);

/* Gives up one hold. May free `inode`, and what only it held. */
void inode_release(Mirror *mirror, Inode *inode);

/* Counts one reference that the kernel has been given. */
void inode_count_lookup(Inode *inode);

/* Takes back `lookups` of the kernel's references. May free `inode`, and what only it held. */
void inode_forget(Mirror *mirror, Inode *inode, uint64_t lookups);

/* Adds an absent entry to `parent`, which must not have `name`. The caller has one hold on it. */
Entry *entry_new(Mirror *mirror, Folder *parent, const char *name, Role role);

/* Keeps `entry` and its folder alive until entry_release(), and returns it. */
Entry *entry_hold(Entry *entry);

/* Gives up one hold. May free `entry`, and the folders above it. */
void entry_release(Mirror *mirror, Entry *entry);

/* Frees every folder, entry and version, whatever still refers to them. */
void inodes_free(Mirror *mirror);

/* A modification time: the present, but later than any that was given before. */
int64_t inodes_next_mtime_us(Mirror *mirror);
