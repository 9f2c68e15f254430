/* The inside of a FileList, for the back ends that make one. */
#pragma once

#include "backend.h"
#include "ctxfs/git/conversions.h"
#include "ctxfs/git/git.h"
#include "ctxfs/git/objects.h"

/* What came of opening a submodule. One of the two is NULL. */
typedef struct {
	FileList *files;
	char *fetch_command;
} Submodule;

/* The files of a repository or of one submodule. All paths start at the outermost repository. */
struct FileList {
	char *repository; /* the outermost work tree */
	char *prefix;     /* "" for its own files, and "PATH/" for those of a submodule */
	char *git_folder; /* where git is run for these files; NULL without git */
	char *revision;   /* NULL for the work tree, and "" for the index */

	GArray *tracked, *untracked; /* of RepoFile, each sorted by path */
	char *git_output;            /* holds most strings of `tracked` */
	GStringChunk *strings;       /* holds the others */
	FileList *original;          /* a list that this one is a changed copy of, or NULL */
	bool is_sparse, has_submodules;
	GHashTable *plain_folders; /* absolute paths of those known to have only tracked entries */
	GHashTable *changed_folders; /* in a copy: those that may be plain no longer */
	Derived derived;
	GError *error; /* why it is incomplete */

	/* Work that is put off until it is needed. */
	Backend *work_tree;           /* the back end that this work is done with */
	bool needs_search;            /* for untracked files; false once that has been started */
	GitJob *search;               /* until it is awaited */
	void (*scan)(FileList *list); /* drops deleted files; NULL once that is done */
	Submodule (*open_submodule)(FileList *list, const RepoFile *submodule);
	GHashTable *submodules; /* path -> Submodule, for those that were opened */
	GitObjects *objects;
	GitConversions *conversions;
};

/* A new, empty list, with one reference for the caller. */
FileList *file_list_new(const char *repository);

/* Likewise, for the files of `submodule`, which is one of `parent`'s. */
FileList *file_list_new_below(const FileList *parent, const RepoFile *submodule);

/* Likewise, with the files of the complete list `original`, so that they can be changed. */
FileList *file_list_copy(FileList *original);

/* Take and drop a reference. */
FileList *file_list_ref(FileList *list);
void file_list_unref(FileList *list);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FileList, file_list_unref)

/* The type of a file with git's octal `mode`. A submodule is a folder. */
SourceType file_type_of_git_mode(const char *mode);

/* Whether that mode is of a file that can be executed. */
bool file_mode_is_executable(const char *mode);

/* Fills `tracked` from the `output` of `ls-files -zst` or `ls-tree -zr`, which it takes over. */
void file_list_take_tracked(FileList *list, GBytes *output);

/* Adds a copy of `path`, if it is a file or a link. The caller keeps the files in order. */
void file_list_add_untracked(FileList *list, const char *path, SourceType type);
void file_list_sort_untracked(FileList *list);

/* Starts git's search for untracked files at and below `paths`; or everywhere, for NULL. */
void file_list_start_search(FileList *list, const GPtrArray *paths);

/* Completes that search, starting it if need be. A failure sets `error`. */
void file_list_await_search(FileList *list);

/* The index of the first of `files` whose path does not sort before `path`. */
guint file_list_lower_bound(const GArray *files, const char *path);

/* The one of `files` that is at `path`, or NULL. */
RepoFile *files_find(GArray *files, const char *path);

/* Removes each of `files` whose type is SOURCE_ABSENT. */
void files_drop_absent(GArray *files);

/* The tracked file or submodule at `path` itself, or NULL. It never waits for git. */
const RepoFile *file_list_find_tracked(const FileList *list, const char *path);

/* True only if it is known by now that the work tree has nothing at the absolute `path`. */
bool file_list_rules_out(const FileList *list, const char *path);

/* False only if it is known by now that the list has no file at or below `path`. */
bool file_list_may_have(const FileList *list, const char *path);

/*
 * The list that would have `path`: `list` itself, or that of the innermost submodule above it,
 * which is opened if need be. NULL if a submodule on the way is missing; `missing`, if it is not
 * NULL, then describes it. All belongs to `list`.
 */
FileList *file_list_enter(FileList *list, const char *path, MissingSubmodule *missing);
