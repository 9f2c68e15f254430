/* Checks of what instructions, skills, commands and agents say. They suit every client. */
#pragma once

#include "ctxfs/engine/checker.h"

/* Runs them on each file that the decisions have read. It must follow the client's own checks. */
void check_texts(Checker *checker);

/* The same for `decisions`, in place of those of the checker's inventory. */
void check_texts_of(Checker *checker, const GPtrArray *decisions);
