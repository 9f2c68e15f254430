/* Moves a source from one commit to another, and keeps all that it knows of the other files. */
#pragma once

#include "ctxfs/git/commits.h"
#include "ctxfs/source/source.h"

/*
 * Takes `step` in `source`, which is a confined source_new_revision() at the step's start. As a
 * change on disk does, this starts a new generation only if the source has looked at something that
 * changes, and it ends the life of every RepoFile. It cannot fail.
 */
void source_travel(Source *source, const GitStep *step);
