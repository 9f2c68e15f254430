/* How a conversation is started, and what to work out for it. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct Client Client;

/* Paths are absolute. Options must outlive all that is resolved with them. */
typedef struct {
	const Client *client;
	const Client *const *clients; /* all of them, the default first and NULL last */
	bool client_is_named;         /* so that `check` keeps to it */
	char *launch_dir;             /* a real path */
	char *repository; /* the root of the work tree that holds it, or else the launch folder */
	char *home;
	char *managed_dir; /* NULL if the client has none */
	GPtrArray *add_dirs;
	GPtrArray *plugin_dirs;
	GStrv environment;
	char *agent;           /* NULL for the main conversation */
	char *model;           /* NULL for that of the settings */
	char *settings;        /* a path, or JSON text that starts with "{"; or NULL */
	char *setting_sources; /* names with commas between them; NULL for all */
	bool bare, safe_mode;
	bool project_only;
	bool after_compact;
	bool reveal; /* what privacy.h would keep out of the output */

	/* What to work out besides the layers. */
	bool with_extras;
	bool with_guards;
	bool with_costs;  /* of a whole request; it needs the extras */
	bool with_agents; /* all of them, with their hooks and skills, whichever `agent` names */
} LaunchOptions;

/* A copy of `options` that shares their strings, and also asks for skills, agents and guards. */
LaunchOptions launch_options_in_full(const LaunchOptions *options);

/*
 * The options with which `client` would be started in the same folder by the same user: without
 * those that are particular to a client. They share the strings of `options`.
 */
LaunchOptions launch_options_for_client(const LaunchOptions *options, const Client *client);

/* `path` relative to the repository, if it is inside; else `path` itself. Not escaped. */
const char *display_relative(const LaunchOptions *options, const char *path);

/* A new string with `path` for people: relative to the repository, else from "~"; and escaped. */
char *display_path(const LaunchOptions *options, const char *path);

/* The same with a line, as in "README.md:12"; or the name alone if `line` is 0. */
char *display_position(const LaunchOptions *options, const char *file, int line);
