/* From a plugin's id to its folder: by the registered marketplaces and their catalogues. */
#pragma once

#include "plugin.h"

/* What has been read of them so far. */
typedef struct Marketplaces Marketplaces;

/* It reads a file only once a plugin needs it. The caller frees it. */
Marketplaces *marketplaces_new(Collector *collector, const Config *config);

/* Frees it. A plugin keeps what it was given. */
void marketplaces_free(Marketplaces *marketplaces);

/* Gives `plugin` its root and its entry in `marketplace`. Else refuses it, and returns false. */
bool marketplaces_locate(Marketplaces *marketplaces, Plugin *plugin, const char *marketplace);

/* The name that `marketplace` has given its former `plugin`, or NULL. It lasts as they do. */
const char *marketplaces_find_new_name(Marketplaces *marketplaces, const char *marketplace,
				       const char *plugin);

/* Whether `marketplace` can be read, and has an entry for `plugin`. */
bool marketplaces_list(Marketplaces *marketplaces, const char *marketplace, const char *plugin);
