/* The commits that changed what a repository's instructions cost. */
#pragma once

#include "ctxfs/git/commits.h"
#include "ctxfs/query/layer_set.h"

/* One commit that did. */
typedef struct {
	GitCommit commit;
	size_t launch_before, launch_after;
	GArray *layers; /* of LayerChange: first those that move the launch most */
} LogEntry;

/* All of them, on the line of first parents. */
typedef struct {
	const LaunchOptions *options;
	GArray *entries;     /* of LogEntry, the newest first */
	GPtrArray *unknowns; /* a sentence for each thing that this clone cannot tell */
	size_t commits_read;
	GitCommits *commits;
	GStringChunk *names;
} Log;

/*
 * Reads the history that `revisions` name, as for git_commits_list(). `options` say project_only.
 * `commits_done` is counted up atomically. The caller frees the result. NULL, with `error` set, if
 * git fails.
 */
Log *log_new(const LaunchOptions *options, const GPtrArray *revisions, int *commits_done,
	     GError **error);
void log_free(Log *log);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Log, log_free)
