/* Finds the file that someone means by a part of its name. */
#pragma once

#include "ctxfs/query/survey.h"

/*
 * A new string with the absolute path of the one layer, skill, agent or settings file that `name`
 * stands for: the end of its path, with or without the extension, or the name that it defines.
 * Letter case counts only where it tells two apart.
 *
 * Fails if the survey does, or if several fit; the message then lists them. If none fits, it
 * returns NULL without an error, and sets `nearest` to a new string with similar names, or to NULL.
 */
char *short_name_find(const Survey *survey, const char *name, char **nearest, GError **error);
