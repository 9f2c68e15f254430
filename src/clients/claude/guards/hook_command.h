/* Names a hook's command without its arguments, which may hold secrets. */
#pragma once

#include "ctxfs/syntax/json.h"

/*
 * A new string with the name of the program that the valid command hook `entry` runs; "sh" where
 * that is not sure. `with_script` adds the name of an interpreter's script, as in "node lint.js".
 */
char *hook_command_name(const cJSON *entry, bool with_script);
