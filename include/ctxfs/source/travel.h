/* Moves a source from one commit to another, and keeps all that it knows of the other files. */
#pragma once

#include "ctxfs/git/commits.h"
#include "ctxfs/source/source.h"

/*
 * Takes `step` in `source`, which is a confined source_new_revision() at the step's start. It ends
 * the life of every RepoFile. Returns whether anything changed that the source has ever looked at.
 */
bool source_travel(Source *source, const GitStep *step);

/* All that one piece of work has looked at. */
typedef struct Trail Trail;

/* Starts to record a trail, and ends that. The caller frees the result, before the source. */
void source_begin_trail(Source *source);
Trail *source_end_trail(Source *source);
void trail_free(Trail *trail);

/* Whether the last step has left all of `trail` as it was. Ask before the source is used again. */
bool trail_holds(const Trail *trail);
