#include "ctxfs/git/objects.h"

#include "batch.h"
#include "ctxfs/base/error.h"
#include "ctxfs/git/config.h"
#include "ctxfs/git/git.h"

#include <stdlib.h>
#include <string.h>

struct GitObjects {
	char *repository;
	GitBatch batch;
	bool is_partial; /* false until an object is missed */
};

GitObjects *git_objects_new(const char *repository)
{
	GitObjects *objects = g_new0(GitObjects, 1);
	objects->repository = g_strdup(repository);
	return objects;
}

void git_objects_close(GitObjects *objects)
{
	git_batch_stop(&objects->batch);
}

void git_objects_free(GitObjects *objects)
{
	git_objects_close(objects);
	g_free(objects->repository);
	g_free(objects);
}

/* Reads "NAME TYPE SIZE". Returns the size, or -1 for any other answer. `type` has its spaces. */
static ssize_t read_header(FILE *answers, const char *type)
{
	char header[128];
	const char *size = fgets(header, sizeof(header), answers) ? strstr(header, type) : NULL;
	return size ? strtol(size + strlen(type), NULL, 10) : -1;
}

/* Some versions of git say "missing" in a partial clone, and others exit. */
static void explain_absence(GitObjects *objects, const char *object, GError **error)
{
	objects->is_partial = objects->is_partial || git_is_partial_clone(objects->repository);
	if (objects->is_partial)
		g_set_error_literal(error, GIT_OBJECTS_ERROR, GIT_OBJECTS_NOT_FETCHED,
				    "this partial clone has not fetched it");
	else
		error_set(error, "git lacks the object %.12s; 'git fsck' tells what is damaged",
			  object);
}

static GBytes *read_object(GitObjects *objects, const char *object, const char *type,
			   size_t max_bytes, GError **error)
{
	g_autofree char *request = g_strconcat(object, "\n", NULL);
	FILE *answers = git_batch_send(&objects->batch, objects->repository,
				       GIT_ARGUMENTS("cat-file", "--batch"), request,
				       strlen(request), error);
	if (!answers)
		return NULL;
	ssize_t size = read_header(answers, type);
	bool is_too_large = size > (ssize_t)max_bytes;
	g_autofree char *data = size < 0 || is_too_large ? NULL : g_malloc(size + 1);
	if (data && fread(data, size + 1, 1, answers) == 1) /* a line feed follows */
		return g_bytes_new_take(g_steal_pointer(&data), size);

	git_objects_close(objects); /* quicker than to read past a large blob */
	if (is_too_large)
		g_set_error_literal(error, GIT_OBJECTS_ERROR, GIT_OBJECTS_TOO_LARGE,
				    "it is too large");
	else
		explain_absence(objects, object, error);
	return NULL;
}

GBytes *git_objects_read(GitObjects *objects, const char *object, size_t max_bytes, GError **error)
{
	return read_object(objects, object, " blob ", max_bytes, error);
}

GBytes *git_objects_read_tree(GitObjects *objects, const char *tree, size_t max_bytes,
			      GError **error)
{
	return read_object(objects, tree, " tree ", max_bytes, error);
}
