/*
 * Patterns as git reads them in a .gitignore file, letter case included. They are for ctxfs's own
 * configuration. The client's patterns look the same but behave otherwise: see pattern.h.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* A list of patterns. Of those that match, the last one decides. */
typedef struct Gitignore Gitignore;

/* An empty list, for the caller to free. */
Gitignore *gitignore_new(void);
void gitignore_free(Gitignore *list);

/* Adds the pattern on one `line` of such a file. A blank line or a comment adds none. */
void gitignore_add(Gitignore *list, const char *line);

/* Whether git would ignore the file whose path, relative to the list's folder, has these `names`.
 */
bool gitignore_matches(const Gitignore *list, char *const *names);
