/* The definitions in plugins, each with the name that the client gives it. */
#pragma once

#include "../plugins/plugin.h"

/*
 * Reads one `part` of all `plugins`, and adds a decision about each file to `collector`. Returns a
 * new list of those that could be read, in the client's order.
 */
GPtrArray *plugin_files_read(Collector *collector, const Config *config, const Plugins *plugins,
			     PluginPart part);
