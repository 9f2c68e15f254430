/* The output style that a launch has. */
#pragma once

#include "../costs/tokens.h"
#include "../plugins/plugin.h"

/* All zeroes for the default style. */
typedef struct {
	const char *name;
	const Decision *definition; /* NULL for a built-in style */
	Tokens built_in_text;
	bool lacks_reminder; /* a plugin forces it, and the settings choose none */
} OutputStyle;

/* Finds the style that a plugin forces or the settings choose. Each file gets a decision. */
OutputStyle output_style_load(Collector *collector, const Config *config, const Plugins *plugins);
