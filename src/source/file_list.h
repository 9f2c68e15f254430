/* The inside of a file list, for the revision back end. */
#pragma once

#include "ctxfs/git/git.h"
#include "ctxfs/source/files.h"
#include "ctxfs/source/git_layout.h"
#include "node.h"

struct FileList {
	GArray *tracked, *untracked; /* of RepoFile, each sorted by path */
	GBytes *git_output;          /* holds the strings of `tracked` */
	GStringChunk *paths;         /* holds those of `untracked` */
	Backend *work_tree;
	char *repository;
	GitJob *search;  /* for untracked files, until it is awaited */
	GitJob *deleted; /* likewise, for tracked files that are gone */
	bool is_sparse, has_submodules;
	GError *error;
	uint64_t generation,
		refresh; /* the source's counts when it was made; 0 once it has expired */
};

FileList *file_list_new(const char *repository);
void file_list_add_untracked(FileList *list, const char *path, SourceType type);
void file_list_sort_untracked(FileList *list);
FileList *file_list_of_work_tree(Backend *backend, const GitLayout *layout, GError **error);
FileList *file_list_of_revision(const char *repository, const char *revision, GError **error);
void file_list_free(FileList *list);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FileList, file_list_free)

/* False only if it is known by now that the list has no file at or below the real `path`. */
bool file_list_may_have(FileList *list, const char *path);

/* The index of the first of `files` whose path does not sort before `path`. */
guint file_list_lower_bound(const GArray *files, const char *path);

/* git_facts.c. Has a live source watch the files that decide whether git ignores `path`. */
void git_note_inputs(Source *source, const GitLayout *place, const char *path);

/* revision.c. Takes over `under`, and reads from git what a sparse checkout leaves out. */
Backend *revision_new(Backend *under, FileList *files, const char *name);
