/* The folders that settings add to those of the options, and the settings that bar all others. */
#pragma once

#include "../settings/config.h"
#include "permissions.h"

/* An entry of `additionalDirectories`. */
typedef struct {
	const char *path;
	GuardRule grant;  /* of reading there */
	bool is_unbarred; /* the project's shared settings cannot lift a bar */
} AdditionalFolder;

/* Immutable once loaded. */
typedef struct {
	const Config *config;
	GArray *additional;            /* of AdditionalFolder */
	GPtrArray *added;              /* their paths, after those of --add-dir */
	GuardRule read_bar, write_bar; /* their effect is the default if they are not set */
} WorkingFolders;

/* Reads the settings. The caller frees the result. */
WorkingFolders *working_folders_load(Collector *collector, const Config *config);
void working_folders_free(WorkingFolders *folders);

/* Whether the path leads into the launch folder, or into one that --add-dir names. */
bool working_folders_of_options_hold(const WorkingFolders *folders, Access access);

/* The setting that keeps `tool` from a path outside the working folders, or NULL. */
const GuardRule *working_folders_find_bar(const WorkingFolders *folders, Tool tool, Access access);

/* The entry by which the path may be read unasked, where no option has it so; or NULL. */
const GuardRule *working_folders_find_grant(const WorkingFolders *folders, Access access);
