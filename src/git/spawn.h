/* For the one git command that is talked to while it runs. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Starts git as git_start() does, on the descriptors `stdio`; -1 stands for /dev/null. */
bool git_spawn(const char *repository, const char *const *arguments, const int stdio[3], GPid *pid,
	       GError **error);
