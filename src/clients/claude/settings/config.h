/* How a launch is configured: the user's folder, the settings files and the variables. */
#pragma once

#include "ctxfs/engine/collector.h"
#include "ctxfs/source/git_layout.h"
#include "settings.h"

/* Immutable once loaded. */
typedef struct {
	const LaunchOptions *options;
	char *user_dir;
	GitLayout git;
	Settings *settings;
} Config;

/* Reads the settings. A file that the client ignores gets a decision. The caller frees the result.
 */
Config *config_load(Collector *collector);
void config_free(Config *config);

/* A variable as a switch, and where it is set. */
typedef struct {
	bool is_on, is_off;
	Cause cause;
} Variable;

/* The variable `name`, from the settings or else the environment. */
Variable config_variable(const Config *config, const char *name);

/* A new string with its value, which is empty if it is not set. */
char *config_variable_text(const Config *config, const char *name);

/* A new string with the path of the user's .claude.json; NULL where that does not count. */
char *config_global_path(const Config *config);

/* Whether `key` is true in the repository's entry there. */
bool config_project_has(const Config *config, Source *source, const char *key);

/* Whether the user has said that they trust the repository. */
bool config_is_trusted(const Config *config, Source *source);

/* Whether the managed settings have `key` true. */
bool config_is_set_by_managed(const Config *config, const char *key);

/* Whether the managed settings allow only their own "skills", "agents", "hooks" or "mcp". */
bool config_is_locked_down(const Config *config, const char *what);
