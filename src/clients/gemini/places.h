/* Where Gemini CLI takes a project to start, and how it names a file to the model. */
#pragma once

#include "settings.h"

/* A new string with the nearest folder at or above `folder` that has a marker; else `folder`. */
char *places_find_root(Collector *collector, const GeminiSettings *settings, const char *folder);

/* Whether `folder` is in a repository of git's, whatever the markers are. */
bool places_is_in_git(Collector *collector, const char *folder);

/*
 * A new string with the absolute `path`, as it stands in the text that is sent. With --project-only
 * the repository is at /repo, so that every clone has the same text and the same count.
 */
char *places_name_for_model(const LaunchOptions *options, const char *path);
