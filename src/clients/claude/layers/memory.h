/* Auto memory: where the client keeps it, and how much of it loads. */
#pragma once

#include "loader.h"

#define MEMORY_MAX_LINES 200 /* that load */

/* Adds the decision about the repository's auto memory, if there is one. */
void memory_load(Loader *loader);

/* Reads the memory in `folder`, and cuts it as the client does. NULL if it is not there. */
Decision *memory_read(Collector *collector, const Config *config, Kind kind, const char *folder);

/* What turns auto memory off. Its text is NULL if nothing does. */
Cause memory_switch(const Config *config);

/* A new string with the folder in which the repository's auto memory is looked for. */
char *memory_folder_of_project(const Config *config);

/* Whether the client takes `folder` as a value of `autoMemoryDirectory`. */
bool memory_setting_counts(const char *folder);

/* A new string with the name that the client gives the project at `path`. */
char *memory_slug_of(const char *path);
