/* Shows tracked files from git's objects, where the work tree would have them. */
#pragma once

#include "file_list.h"

/* The part of a back end that reads from git. */
typedef struct {
	FileList *files;  /* a reference; NULL if there is no list yet */
	bool only_sparse; /* it has just the files that a sparse checkout leaves out */
	bool is_live;     /* git is not kept running: the threads of a mount share no descriptors */
	GError **failure; /* where it puts the first sign that git or the repository is broken */
} GitTree;

/* A file of the tree, with the list that it is in. Both belong to the tree. */
typedef struct {
	FileList *list;       /* the one that would have the path; NULL if none would */
	const RepoFile *file; /* NULL if the tree has no file or submodule there */
} TreeFile;

/* What the tree has at the absolute `path`. */
TreeFile git_tree_find(GitTree *tree, const char *path);

/* As a back end's operations, for the files of the tree and the folders that hold them. */
Probe git_tree_probe(GitTree *tree, const char *path);
GBytes *git_tree_read(GitTree *tree, TreeFile found, size_t max_bytes, GError **error);

/* Adds those entries of the folder at `path` that `listing` does not have yet. */
void git_tree_list(GitTree *tree, const char *path, Listing *listing);
