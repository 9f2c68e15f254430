/* What the resolver knows of a folder before a file in it is asked about. */
#pragma once

#include "ctxfs/engine/context.h"
#include "ctxfs/syntax/pattern_index.h"

/* Immutable once made. It needs its launch and its parent. */
typedef struct FolderState FolderState;
struct FolderState {
	const Launch *launch;
	const FolderState *parent; /* NULL for the launch folder, the parent of all outside it */
	char *path;                /* as spelled */
	char *real;
	bool is_behind_link;
	bool is_outside;       /* the working folders, as spelled */
	bool has_instructions; /* of its own */
	bool holds_layers;     /* of its plan, so that a file in it may be one itself */
	Plan *plan;

	GPtrArray *scoped;       /* the plan's decisions whose patterns start at or above it */
	PatternFolder *patterns; /* of those */
	void *guard_filter;      /* the client's */
	SourceNotes notes;       /* of what it depends on */
};

/*
 * Works out the state of the folder `path`, which need not exist. `strings` are those of
 * the launch. The caller frees the result.
 */
FolderState *folder_state_new(const Launch *launch, Source *source, GStringChunk *strings,
			      const FolderState *parent, const char *path);
void folder_state_free(FolderState *folder);

/* Fills `matches` with the Match of each scoped decision that the file `path` in `folder` loads. */
void folder_state_match_file(const FolderState *folder, const char *path, GArray *matches);

/* The same for those that every file in `folder` loads. */
void folder_state_match_any_file(const FolderState *folder, GArray *matches);
