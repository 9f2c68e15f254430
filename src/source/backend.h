/*
 * What a source sees through: the disk, git's objects or memory. A back end remembers nothing about
 * what was asked. It gets absolute paths that have no link before their last name.
 */
#pragma once

#include "ctxfs/source/files.h"
#include "ctxfs/source/git_layout.h"
#include "listing.h"

/* What tells one version of a file from the next without reading it. */
typedef struct {
	uint64_t device, inode, size, mode;
	int64_t mtime_ns, ctime_ns;
} Stamp;

/* What a back end finds at a path. All zeroes stand for an absent file. */
typedef struct {
	SourceType type;
	int error;       /* an errno, for SOURCE_UNREADABLE */
	bool eventless;  /* it is on a file system that can change without an event */
	bool is_virtual; /* it is not on a file system, so there is nothing to watch */
	char *target;    /* of a link; probe_clear() frees it */
	Stamp stamp;
} Probe;

/* The operations of a back end. Its own state follows this struct in memory. */
typedef struct Backend Backend;
struct Backend {
	/* What is at `path`. `folder` is the probe of the folder above it, or NULL for "/". */
	Probe (*probe)(Backend *backend, const char *path, const Probe *folder);

	/* The content of the file at `path`, for the caller to free; or NULL, with `error` set. */
	GBytes *(*read)(Backend *backend, const char *path, const Probe *file, size_t max_bytes,
			GError **error);

	/* Adds the entries of the folder at `path` to `listing`, or sets the listing's error. */
	void (*list)(Backend *backend, const char *path, const Probe *folder, Listing *listing);

	/* A new list of a repository's files; or NULL, with `error` set, if git fails. */
	FileList *(*list_files)(Backend *backend, const GitLayout *layout, GError **error);

	/* Called when the source starts to watch, and then at each source_refresh(). */
	void (*refresh)(Backend *backend);

	/* Frees the back end, and any that lies under it. */
	void (*free)(Backend *backend);
};

/* The type that the `mode` of a Stamp stands for. */
SourceType source_type_of_mode(uint64_t mode);

/* The probe of a path at which looking failed with the errno `error`. */
Probe probe_of_error(int error);

/* A time as a Stamp holds it. It wraps around for a file dated after 2262. */
int64_t stamp_time_ns(int64_t seconds, int64_t nanoseconds);

/* Frees what `probe` holds. */
void probe_clear(Probe *probe);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Probe, probe_clear)

/* Turns `probe` into that of a link, whose target is a copy of `target`. */
void probe_make_link(Probe *probe, GBytes *target);

/* Probes each folder down to `path`, and then `path`. It is absent if one of them is no folder. */
Probe backend_probe_from_root(Backend *backend, const char *path);

/* Sets `error` for a file that is larger than `max_bytes`. Returns NULL. */
void *backend_refuse_size(size_t max_bytes, GError **error);
