/* A git command that stays running, and answers one request after another. */
#pragma once

#include <glib.h>
#include <stdio.h>

/* Starts as zeroes, and is then not running. */
typedef struct {
	GPid pid;
	FILE *answers; /* its socket, or NULL if it is not running */
} GitBatch;

/*
 * Sends `length` bytes of `request`, having started `git ARGUMENTS` if it is not running. Returns
 * the stream to read the answer from, which belongs to `batch`; or NULL, with `error` set.
 */
FILE *git_batch_send(GitBatch *batch, const char *repository, const char *const *arguments,
		     const char *request, size_t length, GError **error);

/* Ends the command, if it is running, and waits for it. */
void git_batch_stop(GitBatch *batch);
