/*
 * The user's .claude.json. A running client rewrites it all day, and it grows to tens of megabytes.
 * So only the keys that bear on a context are kept, without their lines, and a rewrite that leaves
 * those alone costs a mount one reading.
 */
#pragma once

#include "json_file.h"

/* A reference to those keys of the file at `path`; NULL if it cannot be read. */
JsonFile *global_config_load(Source *source, const char *path);

/* The same, but NULL too if a quick search shows that it sets none of the client's variables. */
JsonFile *global_config_load_variables(Source *source, const char *path);
