/* Reads the content of files from git's objects. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* A command that gets a partial clone all that it lacks. */
#define GIT_FETCH_ALL_OBJECTS "git fetch --refetch --no-filter"

#define GIT_OBJECTS_ERROR g_quark_from_static_string("ctxfs-git-objects")

typedef enum {
	GIT_OBJECTS_TOO_LARGE,
	GIT_OBJECTS_NOT_FETCHED, /* a partial clone lacks it, as it may */
} GitObjectsError;

/* The objects of one repository. It keeps a git running from the first read on. */
typedef struct GitObjects GitObjects;

/* A new reader, for the caller to free. */
GitObjects *git_objects_new(const char *repository);
void git_objects_free(GitObjects *objects);

/*
 * The blob with the full name `object`, for the caller to free; or NULL, with `error` set. An error
 * of another domain than GIT_OBJECTS_ERROR means that git or the repository is broken.
 */
GBytes *git_objects_read(GitObjects *objects, const char *object, size_t max_bytes, GError **error);

/* The same for a tree, in git's binary form. `tree` may also be "COMMIT^{tree}". */
GBytes *git_objects_read_tree(GitObjects *objects, const char *tree, size_t max_bytes,
			      GError **error);

/* Ends the git that is running, and closes its descriptor. The next read starts another. */
void git_objects_close(GitObjects *objects);

/*
 * Says that the objects `names` are read next, in this order. Git then works on without waiting for
 * each request. To read any other object first is slow, but gives the right answer.
 */
void git_objects_announce(GitObjects *objects, const GPtrArray *names);
