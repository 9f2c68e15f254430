#include "ctxfs/git/objects.h"

#include "batch.h"
#include "ctxfs/base/error.h"
#include "ctxfs/git/config.h"
#include "ctxfs/git/git.h"

#include <stdlib.h>
#include <string.h>

/* So few always fit in the socket, also while git waits for its answers to be read. */
#define MAX_ANNOUNCED_BYTES 4096

struct GitObjects {
	char *repository;
	GitBatch batch;
	GQueue announced; /* the names that git has been sent, and whose answers are not yet read */
	bool is_partial;  /* false until an object is missed */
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
	g_queue_clear_full(&objects->announced, g_free);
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

static FILE *send_request(GitObjects *objects, const char *lines, GError **error)
{
	return git_batch_send(&objects->batch, objects->repository,
			      GIT_ARGUMENTS("cat-file", "--batch"), lines, strlen(lines), error);
}

void git_objects_announce(GitObjects *objects, const GPtrArray *names)
{
	if (objects->announced.length > 0)
		git_objects_close(objects);
	g_autoptr(GString) lines = g_string_new(NULL);
	for (guint i = 0; i < names->len && lines->len < MAX_ANNOUNCED_BYTES; i++) {
		g_string_append_printf(lines, "%s\n", (char *)names->pdata[i]);
		g_queue_push_tail(&objects->announced, g_strdup(names->pdata[i]));
	}
	if (lines->len > 0 && !send_request(objects, lines->str, NULL))
		git_objects_close(objects);
}

/* The stream whose next answer is about `object`; or NULL, with `error` set. */
static FILE *ask_for(GitObjects *objects, const char *object, GError **error)
{
	g_autofree char *next = g_queue_pop_head(&objects->announced);
	if (g_strcmp0(next, object) == 0)
		return objects->batch.answers;
	if (next)
		git_objects_close(objects);
	g_autofree char *line = g_strconcat(object, "\n", NULL);
	return send_request(objects, line, error);
}

static GBytes *read_object(GitObjects *objects, const char *object, const char *type,
			   size_t max_bytes, GError **error)
{
	FILE *answers = ask_for(objects, object, error);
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
