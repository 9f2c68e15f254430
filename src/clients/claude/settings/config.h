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
	SettingsFile global; /* .claude.json, which has its `json` only if it may set variables */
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

/* The value that the process was started with, whatever the settings say. NULL if it is empty. */
const char *config_process_variable(const Config *config, const char *name);

/* Where `variable` is turned on. The text is NULL if it is not. */
Cause config_find_if_on(const Config *config, const char *variable);

/* Whether `variable` is on, or the setting `key` is true. Either may be NULL. */
bool config_is_switched_on(const Config *config, const char *variable, const char *key);

/* A reference to the user's .claude.json, as global_config.h cuts it; NULL if none counts. */
JsonFile *config_load_global(const Config *config, Source *source);

/* Whether `key` is true in the repository's entry there. */
bool config_project_has(const Config *config, Source *source, const char *key);

/* Whether the user has said that they trust the repository. */
bool config_is_trusted(const Config *config, Source *source);

/* Whether `file` may allow something. What a clone brings along may not, until it is trusted. */
bool config_may_grant(const Config *config, Source *source, const SettingsFile *file);

/* Whether the managed settings have `key` true. */
bool config_is_set_by_managed(const Config *config, const char *key);

/* The two ways to start with the set-up turned off. */
typedef enum {
	MODE_BARE,
	MODE_SAFE,
} Mode;

/* The option or variable that turns `mode` on. The text is NULL if none does. */
Cause config_find_mode(const Config *config, Mode mode);

/* The parts of a set-up that can be turned off as a whole. */
typedef enum {
	FEATURE_LAYERS,
	FEATURE_SKILLS,
	FEATURE_COMMANDS,
	FEATURE_AGENTS,
	FEATURE_STYLES,
	FEATURE_HOOKS,
	FEATURE_MCP,
	FEATURE_PLUGINS,
	FEATURE_COUNT,
} Feature;

/* The mode, option or setting that turns `feature` off for `scope`. The text is NULL if none does.
 */
Cause config_find_switch(const Config *config, Feature feature, Scope scope);

/* Whether there is no such thing. */
bool config_loads(const Config *config, Feature feature, Scope scope);
