/* Edits that are tried in memory. Nothing here writes to the disk. */
#pragma once

#include "ctxfs/engine/finding.h"
#include "ctxfs/source/source.h"

/* A stretch of a file, and what has taken its place. Each end is the offset after the last byte. */
typedef struct {
	size_t old_start, old_end;
	size_t new_start, new_end;
} Splice;

/* What has become of one file. Immutable and reference counted. */
typedef struct {
	char *file;
	GBytes *before; /* empty if there was no such file */
	GBytes *after;
	GArray *splices; /* of Splice, in order and apart */
	bool is_unsaved; /* `before` is from the source's memory, and goes back there */
} FileChange;

/* Of FileChange, one for each file. */
typedef GPtrArray Draft;

/* A draft with the changes of `other`, or with none for NULL. Free it with g_ptr_array_unref(). */
Draft *draft_copy(const Draft *other);

/*
 * Makes the edits of `findings`, which were found in the text of `draft`, or else of `source`. A
 * finding is passed over if its edits overlap those of one before it, or if a file of theirs is not
 * UTF-8.
 */
void draft_apply(Draft *draft, Source *source, const GPtrArray *findings);

/* Has `source` show the draft, and no longer show it. Each is a change in the sense of memory.h. */
void draft_show(const Draft *draft, Source *source);
void draft_hide(const Draft *draft, Source *source);
