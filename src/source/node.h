/* What a source remembers of each path that it has looked at. The nodes form a tree. */
#pragma once

#include "state.h"

/* A node's `watch`, when that is not the number of a watch. */
enum {
	WATCH_UNTRIED = 0,
	WATCH_REFUSED = -1, /* so the node is looked at again after each refresh */
};

/* What a folder makes of letter case. */
typedef enum {
	CASE_UNKNOWN,
	CASE_COUNTS,
	CASE_IGNORED,
} CaseRule;

/* Tries again what has failed for `node`. Returns whether it works now. */
typedef bool (*Retry)(Source *source, Node *node);

struct Node {
	SourceFile file; /* first, so that a SourceFile leads back to its node */
	Node *parent;
	const char *name; /* the end of file.path */
	GHashTable *children;
	bool known; /* whether `probe`, and its copy in `file`, are current */
	CaseRule case_rule;
	Probe probe;
	Listing *listing;

	GBytes *bytes; /* kept when out of date, to tell whether a save changed anything */
	bool bytes_known;
	GSList *parsed; /* of Parsed, from `bytes` */
	int64_t stamp_seen_us;
	bool stamp_proven; /* read so long after the stamp appeared that no write can share it */

	int watch;
	Retry retry;           /* set after a failure that may pass without an event */
	SourceFile *undecided; /* what a walk gives if git cannot say whether it is shared */
	uint64_t found_in;     /* the last generation that depended on it */
	uint64_t read_in;      /* the last generation that depended on each of its bytes */
	uint64_t listed_in;    /* the last generation that depended on its listing */
	uint64_t judged_in;   /* the last generation in which git was asked whether it is ignored */
	uint64_t checked_in;  /* the last refresh after which it was looked at */
	uint64_t relisted_in; /* the last refresh after which its listing was read */
};

/* A new node, of which nothing is known. `parent` owns it; without a parent it is "/". */
Node *node_new(Node *parent, const char *name);

/* Frees `node` and all below it, and ends their watches. The caller takes it out of its parent. */
void node_free(Source *source, Node *node);

/* The child `name`, or NULL if it was never looked for. */
Node *node_child(const Node *folder, const char *name);

/* The node of the real `path`, or NULL if it was never looked for. */
Node *node_at(const Source *source, const char *path);

/* Calls `visit` for each node whose path from `folder` is `relative`, in any letter case. */
void node_visit_spellings(Source *source, const Node *folder, const char *relative,
			  void (*visit)(Source *source, Node *node));

/* Makes `node` current, asking the back end if it is unknown or unwatched. */
void node_update(Source *source, Node *node);

/* Whether a change of `node` can go unreported. */
bool node_is_unwatched(const Node *node);

/* Records that the present generation, and the notes being taken, depend on `node`. */
void node_record_use(Source *source, Node *node);

/*
 * Records a failure that may pass. A watching source then calls `retry` after each refresh, for
 * whatever depends on `node`, and invalidates the node once that works.
 */
void node_record_failure(Source *source, Node *node, Retry retry);

/* Forgets `node` and all below it. Starts a generation if the present one depends on it. */
void node_invalidate(Source *source, Node *node);

/*
 * As node_invalidate(). But if only values that can be compared depend on `node`, it leaves the
 * question of a new generation to nodes_settle_doubts(), which must come before the next walk.
 */
void node_doubt(Source *source, Node *node);

/* Reads each doubted file again, and starts a generation if a value has changed. */
void nodes_settle_doubts(Source *source);

/* Forgets the entries of `folder`. Starts a generation if the present one depends on them. */
void node_invalidate_listing(Source *source, Node *folder);

/* A reference to the listing of `folder`, for the caller to drop. */
Listing *node_list(Source *source, Node *folder);

/* As source_size(), but it does not record the use. */
size_t node_size(Source *source, Node *file);

/* As source_load(), but it does not record the use. */
void *node_load(Source *source, Node *file, const SourceReader *reader, GError **error);
