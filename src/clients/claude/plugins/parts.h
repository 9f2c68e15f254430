/* Where a plugin's parts are: in their usual places, and where it declares them. */
#pragma once

#include "plugin.h"

/* Whether `folder` has a manifest, or a part in its usual place. */
bool parts_are_in(Source *source, const char *folder);

/* Fills in the parts of `plugin`, whose manifest is read. A fault becomes a decision. */
void parts_find(Plugin *plugin, Collector *collector);
