/*
 * Remembers which layers a hook has refused a call for. The notes are its own and not the
 * transcript's, so that no change in the client's format can make it refuse for ever.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* A refusal that the hook is about to make. */
typedef struct {
	const char *transcript, *layer, *call_id;
	guint compactions;
	guint step; /* whose answer has the call; 0 if that is not known */
} Refusal;

/* Whether `layer` has had a refusal since the last compaction, for an answer before `step`. */
bool refusal_is_spent(const char *state_dir, const Refusal *refusal);

/*
 * Notes `refusal`, and returns whether it may be made: if it is the layer's first since the last
 * compaction, or is of another call in the same answer. False if the note cannot be written.
 */
bool refusal_claim(const char *state_dir, const Refusal *refusal);
