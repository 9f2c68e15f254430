/* The names and inode numbers of what the mount shows. An inode number is called a serial. */
#pragma once

#include "tree.h"

/*
 * Splits the `name` of a file in `folder` into the name of its entry, which the caller frees, and
 * its `format`. NULL if the name has none of the mount's suffixes.
 */
char *name_parse(const Folder *folder, const char *name, Format *format);

/* The name of a file of `entry`, which the caller frees. NULL if it is too long or a folder's. */
char *name_of_file(const Entry *entry, Format format);

/* What the entry `name` of `folder` stands for. */
Role role_of(const Mirror *mirror, const Folder *folder, const char *name);

/* Whether `folder` is the OWN_FOLDER at the root. */
bool folder_is_own(const Folder *folder);

/* The files that are listed for `entry` while it is of this `kind`. */
Formats formats_listed(const Mirror *mirror, const Entry *entry, EntryKind kind);

/* The source path that `entry` answers for, which the caller frees. NULL for ctxfs's own files. */
char *entry_path(const Entry *entry);

/* The inode number of a file of `entry`. */
uint64_t serial_of_file(const Entry *entry, Format format);

/* The inode number of the folder of `entry`. */
uint64_t serial_of_folder(const Entry *entry);

/* The Entry.serial behind the inode number of one of its files, or of its folder. */
uint64_t serial_of_entry(uint64_t inode_serial);

/* The Entry.serial of `name` in a folder. It depends only on the path. */
uint64_t serial_from(uint64_t folder_serial, const char *name);
