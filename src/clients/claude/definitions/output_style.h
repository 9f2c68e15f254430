/* The output style that a launch has. */
#pragma once

#include "../costs/tokens.h"
#include "../settings/config.h"

/* All zeroes for the default style. */
typedef struct {
	const char *name;
	const Decision *definition; /* NULL for a built-in style */
	Tokens built_in_text;
} OutputStyle;

/* Finds the style that the settings choose, and adds a decision about each style's file. */
OutputStyle output_style_load(Collector *collector, const Config *config);
