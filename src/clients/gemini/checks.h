/* The findings of `check` for Gemini CLI. */
#pragma once

#include "ctxfs/engine/checker.h"

/* As in the Client. */
void gemini_check(Checker *checker);
