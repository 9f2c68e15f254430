/* The variables that Gemini CLI sees: those of the environment, and of the nearest .env file. */
#pragma once

#include "ctxfs/engine/collector.h"

/* The variable `name` of the environment. NULL if it is unset or empty, and with --project-only. */
const char *variables_get(const LaunchOptions *options, const char *name);

/* The user's own folder, ~/.gemini. It lasts as long as the decisions. */
const char *variables_user_dir(Collector *collector);

/*
 * A new string with `text`, in which $NAME, ${NAME} and ${NAME:-DEFAULT} are replaced. One that is
 * unset and has no default stays as it is written.
 */
char *variables_expand(Collector *collector, const char *text);
