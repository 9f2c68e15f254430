/* Which settings files a launch reads, and which of those the client ignores. */
#pragma once

#include "config.h"

/* Reads those of `config`, which has all but its settings. The caller frees the list. */
Settings *settings_files_load(Collector *collector, const Config *config);

/* Fails unless the client would start with the --settings and --setting-sources of `options`. */
bool settings_files_check_options(Source *source, const LaunchOptions *options, GError **error);

/* Whether --setting-sources lets the files of `scope` count. */
bool settings_files_have_source(const LaunchOptions *options, Scope scope);
