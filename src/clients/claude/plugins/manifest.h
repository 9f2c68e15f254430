/* What a plugin declares, in its manifest or in its marketplace's entry. */
#pragma once

#include "plugin.h"

#define MANIFEST ".claude-plugin/plugin.json"

/* A member that the client does not take, and what it takes there. */
typedef struct {
	const cJSON *member; /* NULL if there is no fault */
	const char *expected;
} ManifestFault;

/* The first fault among the keys that a manifest and an entry share. */
ManifestFault manifest_find_fault(const cJSON *declarations);

/* Refuses `plugin` for `fault`, which is in the file of `holder`. Returns false. */
bool manifest_refuse(Plugin *plugin, Collector *collector, PluginValue holder, ManifestFault fault);

/* Whether `folder` has a manifest, sound or not. */
bool manifest_is_in(Source *source, const char *folder);

/* Reads the manifest, if there is one, and takes its name. Else refuses, and returns false. */
bool manifest_read(Plugin *plugin, Collector *collector);

/* Many keys take one item or a list of them. The first item of `value`, which may be NULL. */
const cJSON *manifest_first_item(const cJSON *value);

/* The one after `item`, or NULL. */
const cJSON *manifest_next_item(const cJSON *value, const cJSON *item);
