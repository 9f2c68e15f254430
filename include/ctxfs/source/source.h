/*
 * The one door to a user's files.
 *
 * A source walks each path a component at a time and remembers what it saw, absent files and link
 * targets included. It never enters a ctxfs mount, never opens a FIFO or a device, and bounds what
 * it reads. What it remembers is the watch list, so nothing can be read without being watched.
 *
 * All paths are absolute. One thread at a time may use a source.
 */
#pragma once

#include <errno.h>
#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct Source Source;

/* What is at a path. */
typedef enum {
	SOURCE_ABSENT,
	SOURCE_FILE,
	SOURCE_FOLDER,
	SOURCE_LINK,
	SOURCE_SPECIAL,    /* a FIFO, socket or device */
	SOURCE_UNREADABLE, /* `error` says why; ELOOP for circular links */
	SOURCE_MOUNT,      /* in a ctxfs mount */
	SOURCE_OUTSIDE,    /* outside the repository that the source is confined to */
} SourceType;

/* The `error` of a file whose content a partial clone lacks. For a regular file, loading sets it.
 */
#define SOURCE_NOT_FETCHED ENODATA

/* Where a path leads. It belongs to the source, and holds until the next source_refresh(). */
typedef struct {
	SourceType type;
	int error;
	char *path; /* the real path; for what is not there, as far as the walk came */
} SourceFile;

typedef struct {
	const char *name;
	SourceType type; /* links are not followed */
} ListingEntry;

/* A folder's entries, in the file system's order. Immutable and reference counted. */
typedef struct {
	GArray *entries; /* of ListingEntry */
	int error;       /* why it is empty, if the folder cannot be read */
	GStringChunk *names;
	GHashTable *types; /* by name; made when it is first needed */
} Listing;

/* The type of the entry `name`, or SOURCE_ABSENT. */
SourceType listing_type_of(Listing *listing, const char *name);

/* Take and drop a reference. */
Listing *listing_ref(Listing *listing);
void listing_unref(Listing *listing);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Listing, listing_unref)

/* Turns a file's bytes into a reference-counted value, once for each version of the file. */
typedef struct {
	size_t max_bytes;
	void *(*parse)(GBytes *bytes);
	GDestroyNotify unref;
	/* May be NULL. If the file is replaced and its values are equal, the generation goes on. */
	GEqualFunc equal;
} SourceReader;

/* Initialises a reader whose value is the file's GBytes. */
#define SOURCE_BYTES_READER(max_bytes)                                                             \
	{                                                                                          \
		max_bytes, source_keep_bytes, .unref = (GDestroyNotify)g_bytes_unref               \
	}
void *source_keep_bytes(GBytes *bytes);

/* A new source over the disk. Each file stays as it was first seen, unless source_watch() follows.
 */
Source *source_new(void);

/* Frees `source` and all that belongs to it. */
void source_free(Source *source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Source, source_free)

/* Follows `path` to its end. Never NULL, and never SOURCE_LINK. */
const SourceFile *source_find(Source *source, const char *path);

/* The same, but a link at the end of `path` is not followed. */
const SourceFile *source_find_link(Source *source, const char *path);

/* As source_find(), but it also sees what confinement hides: for the path that is asked about. */
const SourceFile *source_find_any(Source *source, const char *path);

/* A reference to the listing of `folder`, which is empty if the folder cannot be read. */
Listing *source_list(Source *source, const SourceFile *folder);

/*
 * What `reader` makes of `file`, which is a SOURCE_FILE. The value belongs to the source: take a
 * reference to keep it. NULL, with `error` set, if the file cannot be read or is too large.
 */
void *source_load(Source *source, const SourceFile *file, const SourceReader *reader,
		  GError **error);

/*
 * The bytes in `file`, which is a SOURCE_FILE; 0 if that cannot be told. The file is watched as if
 * it had been read. One that is only in git has to be read, and is SIZE_MAX if it has over 64 MiB.
 */
size_t source_size(Source *source, const SourceFile *file);

/*
 * As source_find_link() and source_list(), for files whose names matter but whose coming and going
 * changes no other path's context: the source keeps its generation when they do.
 */
SourceType source_peek(Source *source, const char *path);
Listing *source_peek_list(Source *source, const SourceFile *folder);

/*
 * Hides all that another clone of `repository` would not have: what is outside it, what git
 * ignores, and each file for which `is_personal`, if not NULL, is true. Shows what a sparse
 * checkout leaves out. Call it once, before any answer is worked out. Fails, with `error` set, if
 * git does.
 */
bool source_confine(Source *source, const char *repository, bool (*is_personal)(const char *path),
		    GError **error);

/* False only if the file list tells that no file shows at or below the real `path`. It is quick,
 * and never waits. */
bool source_may_show(Source *source, const char *path);

/* Whether confinement hides the file at the real `path`. */
bool source_hides(Source *source, const char *path);

/*
 * Staying fresh
 *
 * Whatever is worked out from a source holds for as long as its generation stays the same, provided
 * that source_refresh() has been called, and source_recheck() with the notes taken during the work.
 */

/* What was looked at but cannot be watched, and so has to be looked at again. Starts as zeroes. */
typedef struct {
	GHashTable *unwatched;
} SourceNotes;

/* Frees what `notes` holds, and leaves it empty. */
void source_notes_clear(SourceNotes *notes);

/* Has the source write to `notes` from now on. Returns the notes before, to be restored. */
SourceNotes *source_take_notes(Source *source, SourceNotes *notes);

/* Looks again at everything in `notes`, which must be of this generation. */
void source_recheck(Source *source, const SourceNotes *notes);

/* The same for everything that this generation has looked at, so that no notes are needed. */
void source_recheck_all(Source *source);

/* A number that grows whenever something changes that has been looked at since it last grew. */
uint64_t source_generation(const Source *source);

/* What a source has used and done. */
typedef struct {
	unsigned watches;
	unsigned max_watches;
	unsigned unwatched; /* files and folders that have to be looked at again after a refresh */
	uint64_t overflows;
	uint64_t files_read;
	uint64_t not_fetched; /* how often it has met SOURCE_NOT_FETCHED */
	uint64_t changes;     /* grows with the generation, and when any listing changes */
} SourceStatus;

/* The present counts. */
SourceStatus source_status(const Source *source);

/*
 * Starts to watch, with at most `max_watches` inotify watches; a negative number means a modest
 * share of the user's. Returns a descriptor that is readable when there is news, or -1 if none can
 * come, as in a build without the mount: only source_recheck() then notices a change. Call it
 * before anything is found.
 */
int source_watch(Source *source, int max_watches);

/* Takes in every change that was complete when it was called. Only for a source that watches. */
void source_refresh(Source *source);

/* Whether a file in use is being saved in place, and has been for less than `patience_ms`. */
bool source_is_saving(const Source *source, int patience_ms);

/* Starts a generation though nothing has changed, so that a sweep can tell what is in use. */
void source_renew(Source *source);

/*
 * Forgets, and stops watching, all that has not been looked at in this generation. If that frees
 * watches that are needed elsewhere, a new generation starts.
 */
void source_sweep(Source *source);
