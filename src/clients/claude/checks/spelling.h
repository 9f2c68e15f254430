/* Finds the name that the author meant, among those that the client knows. */
#pragma once

#include <stdbool.h>

/*
 * Whether `written` is not `name`, but is close: they differ in letter case, in "-" and "_", in a
 * last "s" that is missing, or by one slip of the finger in a name that is long enough to tell.
 */
bool spelling_is_near(const char *written, const char *name);

/*
 * A new string with the one of `names` that `written` is near. NULL if there is none, or if
 * `written` is one of them itself. The names have spaces between them.
 */
char *spelling_find_meant(const char *names, const char *written);

/* The same for the name of one of the client's own tools. */
char *spelling_find_tool(const char *written);

/* Whether the client has a tool of exactly this name. It may have more than ctxfs knows. */
bool spelling_is_tool(const char *written);
