/*
 * Matches many lists of patterns against many paths, from the top folder down. The time for a path
 * depends on the patterns that it nearly matches, and hardly on the others.
 *
 * Paths are absolute. One thread at a time may use an index and its folders.
 */
#pragma once

#include "ctxfs/syntax/pattern.h"

/* A list, and where its patterns start. Every path that is asked about must be at or below that. */
typedef struct {
	const PatternList *patterns;
	size_t base_length; /* of the path of that folder; 0 for "/" */
} BasedList;

/* A list that matches a path. */
typedef struct {
	guint list;             /* its place among those of the index */
	bool is_by_folder;      /* it matches a folder above the file */
	const Pattern *pattern; /* by which it matches */
} PatternHit;

/* What is known of the lists in one folder. Immutable. */
typedef struct PatternFolder PatternFolder;

/*
 * Indexes `lists`, an array of BasedList whose patterns must outlive the result, and goes down to
 * the folder `path`. If `other`, which may be NULL, has the same lists, its index is shared. The
 * caller frees the result.
 */
PatternFolder *pattern_folder_new(const GArray *lists, const char *path,
				  const PatternFolder *other);

/* The same for the folder `path`, which is an entry of `above`. */
PatternFolder *pattern_folder_enter(const PatternFolder *above, const char *path);

/* Frees `folder`, and its index if no other folder has that. */
void pattern_folder_free(PatternFolder *folder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PatternFolder, pattern_folder_free)

/*
 * The PatternHit of each list that matches the file `path` in `folder`, in the order of the lists.
 * The array belongs to the index, and lasts until the next call of a function in this file.
 */
const GArray *pattern_folder_match(const PatternFolder *folder, const char *path);
