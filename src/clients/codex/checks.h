/* What `check` finds for Codex. */
#pragma once

#include "ctxfs/engine/checker.h"

/* Checks the checker's launch, and one in each folder that has a file of its own. */
void codex_check(Checker *checker);

/* The checks of the settings files that `launch` has read. */
void codex_check_config(Checker *checker, const Launch *launch);
