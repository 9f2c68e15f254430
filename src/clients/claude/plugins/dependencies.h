/* A plugin loads only if the plugins that it depends on do. */
#pragma once

#include "plugin.h"

/* Refuses each of `plugins` that lacks a dependency, directly or through another. */
void dependencies_check(Plugins *plugins, Collector *collector);
