/* The names of the keys in schema.txt, for finding the one that a wrong key was meant as. */
#pragma once

#include "ctxfs/syntax/json.h"

/*
 * A new string with the keys that the client reads in the object at `path`, such as "sandbox" or
 * "hooks.Stop[0]"; "" is the whole file. They have spaces between them. Empty if none is known.
 */
char *schema_names_in(const char *path);
