/* The files of a repository: those that git tracks or would add; without git, all of them. */
#pragma once

#include "ctxfs/base/derived.h"
#include "ctxfs/source/source.h"

/* One file of a list. Its strings last as long as the list. */
typedef struct {
	const char *path;   /* relative to the repository */
	SourceType type;    /* a file, a link, or a folder for a submodule */
	const char *object; /* git's name for its content; NULL if it is not tracked */
	bool is_executable; /* by its mode in git */
	bool is_sparse;     /* a sparse checkout leaves it out of the work tree */
} RepoFile;

typedef struct FileList FileList;

/* How a revision shows a file that git converts on checkout, as by a filter or an encoding. */
typedef enum {
	REVISION_AS_STORED,
	REVISION_AS_CHECKED_OUT, /* as the work tree has it, if it has that version */
} RevisionForm;

/*
 * A new source that shows `revision` of `repository` where its work tree is, and nothing else. Each
 * submodule is at the commit that the revision names. NULL, with `error` set, if git cannot read
 * it.
 */
Source *source_new_revision(const char *repository, const char *revision, RevisionForm form,
			    GError **error);

/*
 * The same for what the next commit would have: the index, which in a hook is the one that git has
 * named. Files are as REVISION_AS_CHECKED_OUT shows them. It also fails if a conflict is
 * unresolved.
 */
Source *source_new_index(const char *repository, GError **error);

/*
 * The files of `repository` as `source` shows it; or NULL, with `error` set, if git fails. A source
 * has one repository. The list belongs to the source. In a source that watches or has files in
 * memory it lasts until the next call to the source, and in any other as long as the source.
 */
FileList *source_files(Source *source, const char *repository, GError **error);

/*
 * The file at `index`, or NULL past the end. Files that were deleted from the work tree are not
 * among them. Tracked files come first, so that work on them overlaps with git's search for the
 * others; call file_list_complete() to learn whether that went well.
 */
const RepoFile *file_list_at(FileList *list, size_t index);

/* Waits for git. Returns false, with `error` set, if it failed here or in an opened submodule. */
bool file_list_complete(FileList *list, GError **error);

/* A new array of all the RepoFile, sorted by path; or NULL, as file_list_complete() fails. */
GPtrArray *file_list_present(FileList *list, GError **error);

/*
 * Opens `submodule`, which is a file of `list`. Returns its files, which belong to `list` and have
 * paths from the same repository; or NULL if it is not checked out.
 */
FileList *file_list_of_submodule(FileList *list, const RepoFile *submodule);

/* The file at `path`, also in an opened submodule; or else the submodule that holds it; or NULL. */
const RepoFile *file_list_find(FileList *list, const char *path);

/* Whether `path` is, or is in, a submodule that is not checked out. It opens those on the way. */
bool file_list_lacks_submodule(FileList *list, const char *path);

/* Whether git tracks anything below the folder `path`. */
bool file_list_tracks_below(const FileList *list, const char *path);

/* What `how` makes of `list`, which keeps it. */
void *file_list_derive(FileList *list, const Derivation *how);

/* False if the repository is a plain folder. */
bool file_list_is_from_git(const FileList *list);

/* Whether the list is of a revision or of the index, so that each file's content is its `object`.
 */
bool file_list_is_stored(const FileList *list);

/* Whether a sparse checkout leaves any of the files out. */
bool file_list_is_sparse(const FileList *list);

/* A submodule whose files a source cannot show. The strings last as long as the file list. */
typedef struct {
	const char *path; /* relative to the repository; NULL if there is no such submodule */
	const char *fetch_command; /* for a shell at the repository's root */
} MissingSubmodule;

/*
 * The missing submodule of `repository` that a walk has ended at or in, where `found` is the walk's
 * result. It runs git only if .gitmodules names a folder on the way that has no checkout.
 */
MissingSubmodule source_find_missing_submodule(Source *source, const char *repository,
					       const SourceFile *found);
