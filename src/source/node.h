/* The inside of a source: a tree of what it has seen, and the back end that it sees through. */
#pragma once

#include "backend.h"

enum {
	WATCH_UNTRIED = 0,
	WATCH_REFUSED = -1,
};

typedef struct Node {
	SourceFile file; /* first, so that a SourceFile leads back to its node */
	struct Node *parent;
	const char *name; /* the end of file.path */
	GHashTable *children;
	bool known; /* whether `probe`, and its copy in `file`, are current */
	Probe probe;
	Listing *listing;

	GBytes *bytes; /* kept when out of date, to tell whether a save changed anything */
	bool bytes_known;
	GSList *parsed; /* of Parsed, from `bytes` */
	int64_t stamp_seen_us;
	bool stamp_proven; /* read so long after the stamp appeared that no write can share it */

	int watch;
	uint64_t found_in;   /* the last generation that depended on it */
	uint64_t listed_in;  /* the last generation that depended on its listing */
	uint64_t judged_in;  /* the last generation in which git was asked whether it is ignored */
	uint64_t checked_in; /* the last refresh after which it was looked at */
} Node;

struct Source {
	Backend *backend;
	Node *root;
	Node *last_folder; /* where the last walk ended, or NULL */
	SourceNotes *notes;
	struct Watcher *watcher; /* NULL unless it stays fresh */
	struct FileList *files;  /* NULL until it is asked for */
	bool files_expired;
	struct Memory *memory;
	char *confined_to; /* a repository, or NULL */
	uint64_t generation;
	uint64_t refreshes;
	SourceStatus status;
};

/* source.c */
Source *source_new_over(Backend *backend);

/* node.c */
Node *node_new(Node *parent, const char *name);
void node_free(Source *source, Node *node);

/* The child `name`, or NULL if it was never looked for. */
Node *node_child(const Node *folder, const char *name);

/* The node of the real `path`, or NULL if it was never looked for. */
Node *node_at(const Source *source, const char *path);

/* Makes `node` current, asking the back end if it is unknown or unwatched. */
void node_update(Source *source, Node *node);

/* Whether a change of `node` can go unreported. */
bool node_is_unwatched(const Node *node);

/* `node` has changed, and so may all below it. */
void node_invalidate(Source *source, Node *node);
void node_invalidate_listing(Source *source, Node *folder);

Listing *node_list(Source *source, Node *folder);
void *node_load(Source *source, Node *file, const SourceReader *reader, GError **error);

/* watch.c. The first two do nothing for a source that is not watching. */
void watch_add(Source *source, Node *node);
void watch_remove(Source *source, Node *node);

/* Starts afresh if all that went unwatched for want of room would now fit. */
void watch_reclaim(Source *source);
void watcher_free(struct Watcher *watcher);

/* confine.c. Only the repository and the folders above it are admitted. */
bool confinement_admits(const Source *source, const char *path);
