/*
 * Keeps the tree in step with the source. Each difference that watchers should hear of puts its
 * entry in Mirror.pending. Call source_refresh() first, to take in the latest changes.
 */
#pragma once

#include "tree.h"

/* A tree with only a root, which is not read yet. `config` and `source` must outlive it. */
Mirror *mirror_new(const MountConfig *config, Source *source);

/* Frees the tree, with every inode that the kernel still knows. */
void mirror_free(Mirror *mirror);

/*
 * The current inode of `name` in `folder`, with a hold that the caller releases; or NULL if there
 * is no such name.
 */
Inode *mirror_lookup(Mirror *mirror, Folder *folder, const char *name);

/* Brings every entry of `folder` up to date. The folder must have a hold or a lookup. */
void mirror_update_folder(Mirror *mirror, Folder *folder);

/* Brings `entry` up to date. That may free it, unless it is held. */
void mirror_update_entry(Mirror *mirror, Entry *entry);

/* Whether the source had `folder` when its entry was last updated. The root always exists. */
bool mirror_has_folder(const Mirror *mirror, const Folder *folder);
