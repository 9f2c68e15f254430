/* Names a hook's command without its arguments, which may hold secrets. */
#pragma once

#include "ctxfs/syntax/json.h"

/* A new list of the words of the valid command hook `entry`; NULL if they cannot be split. */
GStrv hook_command_words(const cJSON *entry);

/* Whether `program`, without its folder, is one that is given a script to run. */
bool hook_command_is_interpreter(const char *program);

/* Whether `path` is a script, by its extension. */
bool hook_command_is_script(const char *path);

/*
 * A new string with the name of the program that the valid command hook `entry` runs; "sh" where
 * that is not sure. `with_script` adds the name of an interpreter's script, as in "node lint.js".
 */
char *hook_command_name(const cJSON *entry, bool with_script);
