/*
 * Files that exist only in memory, laid over whatever a source shows: for an edit that is not saved
 * yet, and for tests.
 *
 * A change may be made at any time, and takes effect at once. As a change on disk does, it starts a
 * new generation if the source has looked at the path, and it ends the life of every SourceFile,
 * loaded value and FileList that the source has handed out. Paths are absolute and real: no link is
 * followed. Missing folders above a path are made. Nothing here can fail.
 */
#pragma once

#include "ctxfs/source/source.h"

/* The files in memory of one source. */
typedef struct Memory Memory;

/* A source that has only an empty "/", and never touches the disk. The caller frees it. */
Source *source_new_empty(void);

/* Lays memory over `source`, which owns the result. A second call returns the same memory. */
Memory *source_memory(Source *source);

/* Makes `path` a file with a copy of `text`, in place of whatever it was. */
void memory_put_text(Memory *memory, const char *path, const char *text);

/* As memory_put_text(), for content that may hold NUL. It takes a reference to `bytes`. */
void memory_put_bytes(Memory *memory, const char *path, GBytes *bytes);

/* Makes `path` a symbolic link to `target`, in place of whatever it was. */
void memory_put_link(Memory *memory, const char *path, const char *target);

/* Makes `path` a folder. If it is one already, it keeps its entries. */
void memory_put_folder(Memory *memory, const char *path);

/* Makes `path` and all below it absent, whether they are in memory or under it. */
void memory_remove(Memory *memory, const char *path);

/* Whether the file at `path` has its content from memory. */
bool memory_holds(const Memory *memory, const char *path);

/*
 * Undoes every change at and below `path`, so that what lies under the memory shows again. Folders
 * that were made only for its sake go too.
 */
void memory_revert(Memory *memory, const char *path);
