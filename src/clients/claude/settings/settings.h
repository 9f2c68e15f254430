/* The client's settings files, and what they come to together. */
#pragma once

#include "ctxfs/engine/decision.h"
#include "ctxfs/syntax/json.h"

/* A JSON file, parsed once for each version of it. Immutable and reference counted. */
typedef struct {
	GBytes *text;
	cJSON *root;   /* NULL if it has a problem or is blank */
	char *problem; /* never quotes the file */
	int problem_line;
} JsonFile;

/*
 * A reference to the file at `path`, or NULL if there is none. One that cannot be read has a
 * problem.
 */
JsonFile *json_file_load(Source *source, const char *path);
void json_file_unref(JsonFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(JsonFile, json_file_unref)

typedef struct {
	char *path;
	Scope scope;
	JsonFile *json;
} SettingsFile;

/* One value, and where it comes from. */
typedef struct {
	const cJSON *value; /* NULL if it is not set */
	const SettingsFile *file;
} Setting;

/* Of SettingsFile: those that count, the weakest first. */
typedef GPtrArray Settings;

/* The strongest value of `key`, or of its member `subkey` if that is not NULL. */
Setting settings_get(const Settings *settings, const char *key, const char *subkey);

/* The strings of that list in all the files, as Setting, the weakest first. */
GArray *settings_list(const Settings *settings, const char *key, const char *subkey);

/* Where `setting` stands, which is nowhere if it is not set. A member is known by its key. */
Cause setting_cause(Setting setting);

/* The strongest value of `key` if that is a number above zero, else `fallback`. */
double settings_number(const Settings *settings, const char *key, double fallback);
