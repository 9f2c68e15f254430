/* The files of a repository: those that git tracks or would add; without git, all of them. */
#pragma once

#include "ctxfs/source/source.h"

typedef struct {
	const char *path;   /* relative to the repository */
	SourceType type;    /* a file, a link, or a folder for a submodule */
	const char *object; /* git's name for its content; NULL if it is not tracked */
	bool is_sparse;     /* a sparse checkout leaves it out of the work tree */
} RepoFile;

typedef struct FileList FileList;

/*
 * A source that shows `revision` of `repository` where its work tree is, and nothing else.
 * Submodules are read from the work tree.
 */
Source *source_new_revision(const char *repository, const char *revision, GError **error);

/* The files of `repository` as `source` shows it. The list belongs to the source. */
FileList *source_files(Source *source, const char *repository, GError **error);

/*
 * The file at `index`, or NULL past the end. Tracked files come first, so that work on them
 * overlaps with git's search for the others; call file_list_complete() to learn whether that went
 * well.
 */
const RepoFile *file_list_at(FileList *list, size_t index);

bool file_list_complete(FileList *list, GError **error);

/*
 * All the files, as RepoFile, sorted by path; less those that git tracks but the work tree lacks.
 */
GPtrArray *file_list_present(FileList *list, GError **error);

/* Has git start on what file_list_present() needs, so that other work overlaps with that. */
void file_list_look_for_deleted(FileList *list);

/* The file at `path`, or the submodule that holds it; else NULL. */
const RepoFile *file_list_find(FileList *list, const char *path);

/* Whether git tracks anything below the folder `path`. */
bool file_list_tracks_below(const FileList *list, const char *path);

bool file_list_is_from_git(const FileList *list);
