/* Starts the git process. Every git that ctxfs runs is started here. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* A variable that is set and empty for git, so that --config-env can switch a setting off. */
#define GIT_EMPTY_VARIABLE "CTXFS_EMPTY"

/*
 * Starts `git ARGUMENTS` on the descriptors `stdio`, where -1 stands for /dev/null. The caller
 * waits for `pid`. Returns false, with `error` set, if it cannot be started.
 */
bool git_spawn(const char *repository, const char *const *arguments, const int stdio[3], GPid *pid,
	       GError **error);

/* The same, with a socket for its input and output. Returns the other end of that, or -1. */
int git_spawn_on_socket(const char *repository, const char *const *arguments, GPid *pid,
			GError **error);

/* Waits for the end of `pid`. Returns its status as waitpid() gives it, or -1. */
int git_wait(GPid pid);
