/* The client's settings files, and what they come to together. */
#pragma once

#include "ctxfs/engine/decision.h"
#include "json_file.h"

/* One file that counts. */
typedef struct {
	char *path;
	char *folder; /* that it is in; for inline settings, one that holds no file */
	Scope scope;
	JsonFile *json;
	bool is_private; /* the repository links to it, but it is not the repository's to show */
} SettingsFile;

/* Whether a clone can bring `file` along. Some keys count only in the other files. */
bool settings_file_is_projects(const SettingsFile *file);

/* One value, and where it comes from. */
typedef struct {
	const cJSON *value; /* NULL if it is not set */
	const SettingsFile *file;
} Setting;

/* Of SettingsFile: those that count, the weakest first. */
typedef GPtrArray Settings;

/* The strongest value of `key`, or of its member `subkey` if that is not NULL. */
Setting settings_get(const Settings *settings, const char *key, const char *subkey);

/* A new array with the strings of that list in all the files, as Setting, the weakest first. */
GArray *settings_list(const Settings *settings, const char *key, const char *subkey);

/*
 * Where `setting` stands, which is nowhere if it is not set. Its text is the key of a member,
 * or else the string itself, unless that is private.
 */
Cause setting_cause(Setting setting);

/* Where the setting is written in its file; all zero if it is not set. */
TextRange setting_range(Setting setting);

/* The strongest value of `key` if that is a number above zero, else `fallback`. */
double settings_number(const Settings *settings, const char *key, double fallback);
