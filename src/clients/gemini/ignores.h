/* Which paths the ignore files keep from Gemini CLI's tools. */
#pragma once

#include "settings.h"

/* Remembers what it has found for each folder, so it must not outlast its launch. */
typedef struct Ignores Ignores;

/* `settings` must outlive the result. `is_in_git` is said of the launch folder. */
Ignores *ignores_new(const GeminiSettings *settings, bool is_in_git);
void ignores_free(Ignores *ignores);

/* The line that ignores the file at the absolute `path`. It has no text if none does. */
Cause ignores_judge(Ignores *ignores, Collector *collector, const char *path);
