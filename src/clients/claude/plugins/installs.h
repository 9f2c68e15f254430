/* The user's record of installed plugins, installed_plugins.json. */
#pragma once

#include "plugin.h"

/* That record, read once for a launch. */
typedef struct Installs Installs;

/* Never fails: a fault is reported for each plugin that it stops. The caller frees the result. */
Installs *installs_load(Source *source, const Config *config);

/* Frees it. A plugin keeps what it was given. */
void installs_free(Installs *installs);

/*
 * Moves `plugin` to its installed copy, and gives it what its entry declared then, if that is on
 * record. Else refuses it, and returns false.
 */
bool installs_locate(const Installs *installs, Plugin *plugin, Collector *collector);

/* A new string with the folder that has the copies of the plugin `name` of `marketplace`. */
char *installs_folder(const Config *config, const char *marketplace, const char *name);
