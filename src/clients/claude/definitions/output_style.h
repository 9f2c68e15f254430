/* The output style that a launch has. */
#pragma once

#include "../settings/config.h"

/* Adds a decision that loads for it, unless it is the default. */
void output_style_load(Collector *collector, const Config *config);
