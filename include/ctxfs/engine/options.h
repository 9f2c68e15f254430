/* How a conversation is started, and what to work out for it. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Paths are absolute. Options must outlive all that is resolved with them. */
typedef struct {
	char *launch_dir; /* a real path */
	char *repository; /* the root of the work tree that holds it, or else the launch folder */
	char *home;
	char *managed_dir;
	GPtrArray *add_dirs;
	GStrv environment;
	char *agent; /* NULL for the main conversation */
	char *model; /* NULL for that of the settings */
	bool project_only;
	bool after_compact;

	/* What to work out besides the layers. */
	bool with_extras;
	bool with_guards;
	bool with_agents; /* all of them, though `agent` names none; and the hooks */
} LaunchOptions;

/* `path` relative to the repository, if it is inside; else `path` itself. Not escaped. */
const char *display_relative(const LaunchOptions *options, const char *path);

/* `path` for people: relative to the repository, else from "~", else absolute; and escaped. */
char *display_path(const LaunchOptions *options, const char *path);
