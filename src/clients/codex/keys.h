/* The top-level keys of Codex's settings that ctxfs knows, and the values that they take. */
#pragma once

#include "ctxfs/syntax/toml.h"

/* What is wrong with the member `value` of a file's root, as a new string; or NULL. */
char *codex_key_find_fault(const TomlValue *value);

/* The same for one entry of the table of projects. Neither quotes anything of the file. */
const char *codex_project_find_fault(const TomlValue *entry);

/* Whether Codex drops this key from a project's file before it looks at the value. */
bool codex_key_is_personal(const char *key);
