/* Which files of one state of a repository are those of another, moved. */
#pragma once

#include "ctxfs/git/git.h"

/* A file that only one of the two states has. */
typedef struct RenameCandidate {
	const char *path;   /* relative to the repository */
	const char *object; /* git's name for its content; NULL to read it from the work tree */
	const void *data;   /* for the caller */
	struct RenameCandidate *partner; /* the same file in the other state, once it is found */
} RenameCandidate;

/* Two states of a repository, and what each alone has. */
typedef struct {
	const char *repository;
	const char *before, *after; /* revisions; `after` is NULL for the work tree or the index */
	GArray *removed, *added;    /* of RenameCandidate */
	bool is_unsure; /* set if a partial clone lacks content, so that an edited file has no
			   partner */
	GitJob *job;    /* NULL until git_start_renames() */
} RenameSearch;

/*
 * Sets git to work, so that the caller can do something else. git_find_renames() must follow, or
 * git_abandon() if there is a job.
 */
void git_start_renames(RenameSearch *search);

/*
 * Sets `partner` in each file that git takes for renamed, or that has the very content of a file of
 * the other state. Returns false, with `error` set, if git fails.
 */
bool git_find_renames(RenameSearch *search, GError **error);
