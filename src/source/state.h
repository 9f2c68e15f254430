/* The inside of a Source, which the files of this folder share. */
#pragma once

#include "backend.h"

typedef struct Node Node;
typedef struct Watcher Watcher;

/* Whether a confined source shows a file. */
typedef enum {
	FILE_SHARED,
	FILE_HIDDEN,
	FILE_UNDECIDED, /* git has failed */
} Visibility;

/* What source_confine() sets up. It reads files itself, so walks call it through pointers. */
typedef struct {
	char *repository; /* NULL if the source is not confined */
	bool (*is_personal)(const char *path);
	Visibility (*judge)(Source *source, const char *path);
	void (*refresh)(Source *source); /* runs at the end of each source_refresh() */
	Stamp index;                     /* of git's index, when the files were last listed */
	uint64_t sparse_digest;          /* of that list */
} Confinement;

struct Source {
	Backend *backend;
	struct Memory *memory; /* one of its back ends, or NULL */
	Watcher *watcher;      /* NULL unless it stays fresh */
	Confinement confinement;

	Node *root;
	Node *last_folder; /* where the last walk ended, or NULL */
	GSList *doubted;   /* of Node, during a refresh */
	SourceNotes *notes;
	GHashTable *trail; /* the set of nodes in use since source_begin_trail(), or NULL */
	uint64_t generation;
	uint64_t refreshes; /* how often source_refresh() has been called */
	SourceStatus status;

	FileList *files;        /* NULL until it is asked for */
	uint64_t files_of;      /* the generation that `files` was made in; 0 once it has expired */
	uint64_t files_refresh; /* the refresh that it was made after */
	GHashTable *git_config; /* git_inputs.c's cache; NULL until it is needed */
	GHashTable *git_answers; /* git_facts.c's cache; NULL before source_keep_git() */
	GError *git_failure;     /* the first one, for source_check_git() */
};

/* A new source that owns `backend`. The caller frees it. */
Source *source_new_over(Backend *backend);

/* Has `memory` list the files under it again, when they are next needed. */
void memory_forget_files(struct Memory *memory);
