/* The checks of the clients that a repository is set up for, besides the default one. */
#pragma once

#include "ctxfs/engine/checker.h"
#include "ctxfs/query/survey.h"

/*
 * Adds to `findings` the new ones of each other client whose own files are among the paths of
 * `checker`, which has run. Does nothing if the options name their client. Fails if git does.
 */
bool other_clients_check(const Survey *survey, const Checker *checker, GPtrArray *findings,
			 GError **error);
