/* Skills, commands, agents and output styles: Markdown files that define something by name. */
#pragma once

#include "../settings/config.h"

/* A folder such as .claude/skills. */
typedef struct {
	const char *path;
	Scope scope;
	const char *added_dir; /* the --add-dir folder that it is in, or NULL */
} DefinitionFolder;

/*
 * A new array of the folders named `kind`: the managed one, the user's, the project's from the
 * launch folder up, and those of added folders; as far as `feature` is on for them.
 */
GArray *definition_folders_find(Collector *collector, const Config *config, Feature feature,
				const char *kind);

/* For agents and output styles, unlike for skills, the user's are the weakest. */
void definition_folders_put_user_last(GArray *folders);

/* Reads each *.md file at any depth of `root`. A new list of their decisions, sorted by path. */
GPtrArray *definition_folder_read(Collector *collector, const DefinitionFolder *root, Kind kind);

/* A new list of the names under `key`: a YAML list, or a string split outside parentheses. */
GPtrArray *definition_list(const Document *document, const char *key);

/* The string under `key`; NULL if it is empty, absent or of another type. */
const char *definition_string(const Document *document, const char *key);

/* Whether the value under `key` is true, with or without quotes. */
bool definition_is_true(const Document *document, const char *key);

/* The `name` from the front matter of `definition`; or if that is withheld, its file's path. */
const char *definition_shown_name(const LaunchOptions *options, const Decision *definition,
				  const char *name);

/* The text of `definition` below its front matter, as the client keeps it. NULL if it is blank. */
Content *definition_text(const Decision *definition);

/* Replaces each `variable` in `text` with `path`, which may be any bytes. */
void definition_fill_in(GString *text, const char *variable, const char *path);

/* `name` without the "PLUGIN:" at its start, if that is the plugin of `definition`. */
const char *definition_without_plugin(const Decision *definition, const char *name);

/* Whether `name` is `wanted` with one or more "PART:" before it. */
bool definition_name_ends_in(const char *name, const char *wanted);
